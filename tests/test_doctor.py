"""jaxlib-doctor in real environments, with a mock driver where it needs hardware."""

import json
import os

import pytest

from current import RELEASE, SITE
from jaxlib_doctor import cli, probes
from jaxlib_doctor.installation import Installation, Record
from jaxlib_doctor.vendors import cuda
from jaxlib_doctor.vendors._nvidia import Gpu, Machine
from mock_driver import mock_driver
from support import edit, hidden, in_environment, shared_library


def doctor(prefix, *words, **variables):
    done = in_environment(prefix, "jaxlib-doctor", "--json", *words, status=None, **variables)
    report = json.loads(done.stdout)
    assert report["ok"] == (done.returncode == 0) == all(check["status"] != "fail" for check in report["checks"])
    assert all(check["fix"] for check in report["checks"] if check["status"] in ("fail", "warn"))
    return {check["name"]: check for check in report["checks"]}


def failing(checks):
    return {name for name, check in checks.items() if check["status"] == "fail"}


def test_sound_environments_pass(cpu_env, cuda12_env, cuda13_env):
    for prefix in (cpu_env, cuda12_env, cuda13_env):
        checks = doctor(prefix, "--no-device")
        assert not failing(checks)
        assert list(checks)[-1] == "computation"
        assert "right value" in checks["computation"]["detail"]
    assert "OK   avx: " in in_environment(cpu_env, "jaxlib-doctor", "--no-device").stdout


@pytest.mark.parametrize(
    ("driver", "capability", "fits"), [("13.1", 90, "cuda13"), ("12.4", 90, "cuda12"), ("13.0", 70, "cuda12")]
)
def test_a_gpu_with_the_cpu_build(cpu_env, tmp_path, driver, capability, fits):
    checks = doctor(cpu_env, **mock_driver(tmp_path, driver, capability))
    assert failing(checks) == {"variant"}
    assert checks["variant"]["fix"] == f'conda install "jaxlib=*={fits}*"'


@pytest.mark.parametrize(("driver", "capability", "fault"), [("12.4", 90, "driver"), ("13.0", 70, "gpu")])
def test_a_driver_or_a_gpu_too_old_for_cuda13(cuda13_env, tmp_path, driver, capability, fault):
    checks = doctor(cuda13_env, **mock_driver(tmp_path, driver, capability))
    assert failing(checks) & {"driver", "gpu"} == {fault}
    assert checks[fault]["fix"] == 'conda install "jaxlib=*=cuda12*"'


def test_variables_that_hide_the_gpu(cuda13_env, tmp_path):
    driver = mock_driver(tmp_path, "13.1", 90)
    checks = doctor(cuda13_env, **driver)
    assert failing(checks) == {"visibility", "computation"}
    assert checks["visibility"]["fix"] == "unset JAX_PLATFORMS"
    checks = doctor(cuda13_env, **driver, JAX_PLATFORMS="cuda,cpu", CUDA_VISIBLE_DEVICES="3")
    assert checks["visibility"]["fix"] == "unset CUDA_VISIBLE_DEVICES"
    assert checks["gpu"]["status"] == "ok"


@pytest.mark.parametrize(
    ("on_init", "said"), [("abort()", "crashed with SIGABRT"), ("sleep(99)", "no answer in 1 s"), ("return 803", "803")]
)
def test_a_driver_that_crashes_hangs_or_fails(tmp_path, monkeypatch, on_init, said):
    monkeypatch.setenv("LD_LIBRARY_PATH", mock_driver(tmp_path, "13.1", 90, on_init=on_init)["LD_LIBRARY_PATH"])
    monkeypatch.setenv("JAXLIB_DOCTOR_TIMEOUT", "1" if "sleep" in on_init else "60")
    assert said in Machine.inspect().driver_error


def test_a_plugin_of_build_0_which_has_no_facts_of_its_backend(cuda13_env, tmp_path):
    facts = cuda13_env / "share/jax-cuda13-plugin/build.json"
    with hidden(facts):
        facts.write_text('{"external": []}')
        checks = doctor(cuda13_env, **mock_driver(tmp_path, "13.0", 70))
    assert checks["libraries"]["status"] == "ok"
    assert checks["gpu"]["fix"] == 'conda install "jaxlib=*=cuda12*"'


def test_no_driver(cuda12_env):
    check = cuda.driver(Installation.read(cuda12_env), Machine())
    assert check.status == "fail"
    assert "no NVIDIA driver" in check.detail


def test_a_jaxlib_that_crashes_on_import(cpu_env, tmp_path):
    (tmp_path / "jaxlib.py").write_text("import os; os.kill(os.getpid(), 4)")
    checks = doctor(cpu_env, "--no-device", PYTHONPATH=tmp_path)
    assert "crashed with SIGILL" in checks["computation"]["detail"]


def test_a_cpu_with_no_avx_is_told_without_importing_jaxlib(cpu_env, tmp_path, monkeypatch):
    (tmp_path / "proc").mkdir()
    (tmp_path / "proc/cpuinfo").write_text("flags\t\t: fpu sse sse2 ssse3 sse4_2\n")
    monkeypatch.setattr(probes, "ask", lambda *_, **__: pytest.fail("it started a probe"))
    checks = list(cli.diagnose(Installation.read(cpu_env), device=False, root=tmp_path))
    assert checks[0].status == "fail"
    assert "--origin source --cpu-baseline none" in checks[0].fix
    assert checks[-1].status == "skip"


def test_pips_jaxlib_over_condas(cpu_env, tmp_path):
    info = tmp_path / ".local" / SITE / "jaxlib-0.4.30.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: jaxlib\nVersion: 0.4.30\n")
    (info / "INSTALLER").write_text("pip\n")
    checks = doctor(cpu_env, "--no-device", HOME=tmp_path)
    assert failing(checks) == {"pip", "versions"}
    assert "pip's jaxlib 0.4.30" in checks["pip"]["detail"]
    assert f"conda's {RELEASE}" in checks["pip"]["detail"]
    assert checks["pip"]["fix"] == "python -m pip uninstall jaxlib && conda install --force-reinstall jax jaxlib-core"

    (installer,) = cpu_env.glob(f"{SITE}/jaxlib-*.dist-info/INSTALLER")
    edit(installer, "conda", "pip")
    try:
        assert failing(doctor(cpu_env, "--no-device")) == {"pip"}
    finally:
        edit(installer, "pip", "conda")


def test_another_cuda_on_the_library_path_is_named(cuda12_env, tmp_path):
    shared_library(tmp_path / "libcublas.so.12")
    checks = doctor(cuda12_env, "--no-device", LD_LIBRARY_PATH=tmp_path)
    assert (checks["shadowing"]["status"], checks["libraries"]["status"]) == ("warn", "ok")
    assert str(tmp_path) in checks["shadowing"]["detail"]


def test_missing_tools_and_libraries_are_named(cuda12_env):
    with hidden(cuda12_env / "bin/ptxas", cuda12_env / "lib/libnccl.so.2"):
        checks = doctor(cuda12_env, "--no-device")
    assert "bin/ptxas" in checks["tools"]["detail"]
    assert "libnccl.so.2" in checks["libraries"]["detail"]


@pytest.mark.parametrize(
    ("versions", "capability", "status", "text"),
    [
        ({"libcublas": "12.9.2.10"}, 100, "warn", "corrupt"),
        ({"libcublas": "12.9.2.10"}, 90, "ok", ""),
        ({"libcublas": "13.2.1.1"}, 100, "ok", ""),
        ({"libcudnn": "9.12.0.46"}, 70, "fail", "before Turing"),
        ({"libcudnn": "9.10.2.21"}, 70, "ok", ""),
        ({"cuda-cupti": "13.2.23"}, 90, "ok", ""),
    ],
)
def test_known_faulty_libraries(tmp_path, versions, capability, status, text):
    records = {name: Record(version=version) for name, version in versions.items()}
    machine = Machine(driver=(13, 1), gpus=(Gpu("Mock GPU", capability),))
    check = cuda.known_faults(Installation(prefix=tmp_path, records=records), machine)
    assert (check.status, text in check.detail) == (status, True)


def test_which_gpus_a_build_runs_on():
    assert [cc for cc in (70, 80, 86, 90, 100, 120) if cuda.runs_on(["80", "100"], cc)] == [80, 86, 100, 120]
    assert [cc for cc in (80, 90, 100) if cuda.runs_on(["90a"], cc)] == [90]


def test_it_changes_nothing(cuda12_env, tmp_path):
    def state():
        site = cuda12_env / SITE
        return {path: path.stat().st_mtime_ns for path in site.rglob("*") if path.is_file() and path.suffix != ".pyc"}

    before = state()
    doctor(cuda12_env, HOME=tmp_path)
    assert state() == before
    assert not os.listdir(tmp_path)  # noqa: PTH208


def test_rocm(rocm_env, tmp_path, monkeypatch):
    checks = doctor(rocm_env, "--no-device", ROCM_PATH=tmp_path)
    assert "libamdhip64.so.7" in checks["rocm-libraries"]["detail"]
    assert "ROCM_PATH" in checks["rocm-libraries"]["fix"]
    assert checks["computation"]["status"] == "ok"

    installation = Installation.read(rocm_env)
    (tmp_path / "lib").mkdir()
    for soname in (*installation.pjrt.external, *installation.plugin.external):
        (tmp_path / "lib" / soname).touch()
    node = tmp_path / "sys/class/kfd/kfd/topology/nodes/1/properties"
    for path in (node, tmp_path / ".info/version", tmp_path / "dev/kfd"):
        path.parent.mkdir(parents=True)
    monkeypatch.setenv("ROCM_PATH", str(tmp_path))
    monkeypatch.setattr(probes, "ask", lambda *_, **__: probes.NoAnswer("not probed"))

    def diagnosed(version, target):
        (tmp_path / ".info/version").write_text(version)
        node.write_text(f"gfx_target_version {target}\n")
        checks = cli.diagnose(installation, device=True, root=tmp_path)
        return {c.name: c for c in checks if c.status != "ok" and c.name.startswith(("rocm", "gpu"))}

    faults = diagnosed("10.0.0\n", 80003)
    assert faults["rocm-version"].fix == 'conda install "jaxlib=*=rocm10*"'
    assert "render,video" in faults["rocm-device"].fix
    assert "does not support gfx803" in faults["gpu"].detail
    (tmp_path / "dev/kfd").touch()
    assert "--gfx gfx1031" in diagnosed("7.2.0\n", 100301)["gpu"].fix
    assert diagnosed("7.2.0\n", 90010) == {}
