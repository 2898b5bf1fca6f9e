"""jaxlib-doctor and NVIDIA: real environments, and a mock driver. Nothing computes on it, so `computation` fails."""

import pytest

from current import SITE
from jaxlib_doctor.installation import Installation, Record
from jaxlib_doctor.vendors import cuda
from jaxlib_doctor.vendors._nvidia import STATUSES, Gpu, Machine
from mock_driver import mock_driver
from patient import amd_machine, failing
from support import hidden, installed, shared_library

# The two calls of cudnn.h that tell its version.
MOCK_CUDNN = """
unsigned long cudnnGetVersion(void) { return 90100; }
int cudnnGetProperty(int type, int *value) { *value = type == 0 ? 9 : type == 1; return 0; }
"""


@pytest.fixture
def with_driver(shell_in, tmp_path):
    def shell(prefix, *machine, **options):
        opened = shell_in(prefix)
        opened.export(JAX_PLATFORMS="", **mock_driver(tmp_path, *machine, **options))
        return opened

    return shell


@pytest.mark.parametrize(
    ("driver", "capability", "fits"), [("13.1", 90, "cuda13"), ("12.4", 90, "cuda12"), ("13.0", 70, "cuda12")]
)
def test_a_gpu_with_the_cpu_build(with_driver, cpu_env, channel, driver, capability, fits):
    checks = with_driver(cpu_env, driver, capability).doctor()
    assert failing(checks) == {"variant"}
    assert f"-c {channel.as_uri()} " in checks["variant"]["fix"]
    assert f"jaxlib=*={fits}*" in checks["variant"]["fix"]


@pytest.mark.parametrize(("driver", "capability", "fault"), [("12.4", 90, "driver"), ("13.0", 70, "gpu")])
def test_a_driver_or_a_gpu_too_old_for_cuda13(with_driver, cuda13_env, driver, capability, fault):
    checks = with_driver(cuda13_env, driver, capability).doctor()
    assert failing(checks) == {fault}
    assert "jaxlib=*=cuda12*" in checks[fault]["fix"]
    assert checks["computation"]["status"] == "skip"


@pytest.mark.parametrize("variable", [{"JAX_PLATFORMS": "cpu"}, {"CUDA_VISIBLE_DEVICES": "3"}])
def test_a_variable_that_hides_the_gpu(with_driver, cuda13_env, variable):
    shell = with_driver(cuda13_env, "13.1", 90)
    shell.export(**variable)
    assert shell.cured("visibility", then=["computation"])["fix"] == f"unset {next(iter(variable))}"


@pytest.mark.parametrize(("on_init", "said"), [("abort()", "crashed with SIGABRT"), ("sleep(99)", "no answer in 1 s")])
def test_a_driver_that_crashes_or_hangs(tmp_path, monkeypatch, on_init, said):
    monkeypatch.setenv("LD_LIBRARY_PATH", mock_driver(tmp_path, "13.1", 90, on_init=on_init)["LD_LIBRARY_PATH"])
    monkeypatch.setenv("JAXLIB_DOCTOR_TIMEOUT", "1" if "sleep" in on_init else "60")
    assert said in Machine.inspect().driver_error


def test_each_status_has_its_own_cause_and_fix(tmp_path, monkeypatch):
    folder = mock_driver(tmp_path, "13.1", 90, on_init='return atoi(getenv("STATUS"))')["LD_LIBRARY_PATH"]
    monkeypatch.setenv("LD_LIBRARY_PATH", folder)
    (tmp_path / "proc/driver/nvidia").mkdir(parents=True)
    (tmp_path / "proc/driver/nvidia/version").write_text(
        "NVRM version: NVIDIA UNIX x86_64 Kernel Module  580.65.06  Sun"
    )
    found = {}
    for status in (*STATUSES, 12345):
        monkeypatch.setenv("STATUS", str(status))
        found[status] = Machine.inspect(tmp_path)
        assert f"{status} from {folder}/libcuda.so.1; the kernel module is 580.65.06" in found[status].driver_error
    assert len({machine.driver_fix for machine in found.values()}) == len(found)
    assert "fabricmanager" in found[802].driver_fix
    assert "different versions" in found[803].driver_error


def test_a_driver_that_does_not_start_is_the_only_failure(with_driver, cuda13_env, cpu_env):
    shell = with_driver(cuda13_env, "13.1", 90, on_init="return 802")
    shell.on_machine(amd_machine(100306))  # a Ryzen's own graphics are no reason to take ROCm
    checks = shell.doctor()
    assert failing(checks) == {"driver"}
    assert "Fabric Manager" in checks["driver"]["detail"]
    assert "Fabric Manager" in with_driver(cpu_env, "13.1", 90, on_init="return 802").doctor()["variant"]["detail"]


@pytest.mark.parametrize(("folder", "status"), [("compat", 803), pytest.param("stubs", 34, marks=pytest.mark.sweep)])
def test_a_library_that_hides_a_working_driver(with_driver, cuda13_env, tmp_path, folder, status):
    shell = with_driver(cuda13_env, "13.1", 90)
    mock_driver(tmp_path, "13.1", on_init=f"return {status}", name=folder)
    shell(f"LD_LIBRARY_PATH={tmp_path / folder}:$LD_LIBRARY_PATH")
    assert str(tmp_path / folder / "libcuda.so.1") in shell.cured("driver", then=["computation"])["detail"]


def test_jetson_orin_settles_on_the_cpu(with_driver, cuda12_env, cpu_env):
    checks = with_driver(cuda12_env, "12.6", 87).doctor()
    assert failing(checks) == {"gpu"}
    assert ("Tegra" in checks["gpu"]["detail"], "jaxlib=*=cpu*" in checks["gpu"]["fix"]) == (True, True)
    checks = with_driver(cpu_env, "12.6", 87).doctor()
    assert (failing(checks), "Tegra" in checks["variant"]["detail"]) == (set(), True)


def test_a_plugin_of_build_0_which_has_no_facts_of_its_backend(with_driver, cuda13_env):
    facts = cuda13_env / "share/jax-cuda13-plugin/build.json"
    with hidden(facts):
        facts.write_text('{"external": []}')
        checks = with_driver(cuda13_env, "13.0", 70).doctor()
    assert checks["libraries"]["status"] == "ok"
    assert "jaxlib=*=cuda12*" in checks["gpu"]["fix"]


def test_no_driver(cuda12_env):
    check = cuda.driver(Installation.read(cuda12_env), Machine())
    assert (check.status, "no NVIDIA driver" in check.detail) == ("fail", True)


@pytest.mark.parametrize("cudnn", ["mock", pytest.param("real", marks=pytest.mark.sweep)])
def test_pips_old_cudnn_in_a_venv_on_top(shell_in, cuda12_env, tmp_path, cudnn):
    shell, site = shell_in(cuda12_env), tmp_path / "venv" / SITE
    shell("python -m venv --system-site-packages --without-pip ../venv && . ../venv/bin/activate")
    if cudnn == "real":
        shell("python -m pip install --no-cache-dir --no-deps nvidia-cudnn-cu12==9.1.0.70")
    else:
        shared_library(site / "nvidia/cudnn/lib/libcudnn.so.9", source=MOCK_CUDNN)
        (info := site / "nvidia_cudnn_cu12-9.1.0.70.dist-info").mkdir()
        (info / "METADATA").write_text("Metadata-Version: 2.1\nName: nvidia-cudnn-cu12\nVersion: 9.1.0.70\n")
        files = ("nvidia/cudnn/lib/libcudnn.so.9", f"{info.name}/METADATA", f"{info.name}/RECORD")
        (info / "RECORD").write_text("".join(f"{file},,\n" for file in files))
    detail = shell.cured("libraries", "--no-device")["detail"]
    assert f"cuDNN 9.1.0 hides conda's {installed(cuda12_env)['libcudnn']['version']}" in detail
    assert str(site / "nvidia/cudnn/lib") in detail


def test_a_preloaded_cudnn(shell_in, cuda12_env, tmp_path):
    shell = shell_in(cuda12_env)
    shell.export(LD_PRELOAD=shared_library(tmp_path / "libcudnn.so.9", source=MOCK_CUDNN))
    assert shell.cured("libraries", "--no-device")["fix"] == "unset LD_PRELOAD"


def test_another_cuda_on_the_library_path(shell_in, cuda12_env, tmp_path):
    shell = shell_in(cuda12_env)
    shell.export(LD_LIBRARY_PATH=shared_library(tmp_path / "cuda/libcublas.so.12").parent)
    assert str(tmp_path / "cuda") in shell.cured("shadowing", "--no-device", status="warn")["detail"]


def test_a_variable_that_names_another_toolkit(shell_in, cuda13_env, tmp_path):
    shell, old = shell_in(cuda13_env), tmp_path / "old/nvidia/cuda_nvcc"
    shell("pip install --no-deps --target ../old nvidia-cuda-nvcc-cu11==11.8.89")
    shell.export(CUDA_ROOT=old)
    found = shell.doctor("--no-device")["tools"]
    assert (found["status"], "does compile" in found["detail"]) == ("warn", True)
    (old / "nvvm/libdevice/libdevice.10.bc").write_text("a mock of one that LLVM cannot read")
    assert "does not compile: crashed with SIGABRT" in shell.cured("tools", "--no-device")["detail"]
    shell.export(XLA_FLAGS=f"--xla_gpu_cuda_data_dir={tmp_path} --xla_gpu_autotune_level=0")
    assert shell.cured("tools", "--no-device")["fix"] == "export XLA_FLAGS=--xla_gpu_autotune_level=0"


def test_missing_tools_and_libraries_are_named(shell_in, cuda12_env):
    with hidden(cuda12_env / "bin/ptxas", cuda12_env / "lib/libnccl.so.2"):
        checks = shell_in(cuda12_env).doctor("--no-device")
    assert "bin/ptxas" in checks["tools"]["detail"]
    assert "libnccl.so.2" in checks["libraries"]["detail"]
    assert checks["libraries"]["fix"].endswith("--force-reinstall nccl")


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


def test_which_gpus_a_build_runs_on(cuda12_env, cuda13_env):
    assert [cc for cc in (70, 80, 86, 90, 100, 120) if cuda.runs_on(["80", "100"], cc)] == [80, 86, 100, 120]
    assert [cc for cc in (80, 90, 100) if cuda.runs_on(["90a"], cc)] == [90]
    twelve, thirteen = (Installation.read(prefix).pjrt.targets for prefix in (cuda12_env, cuda13_env))
    assert (twelve[0], thirteen[0]) == ("50", "75")
    assert "101" in twelve  # the wheel has it, and a source build for linux-64 does not
