"""jaxlib-doctor on a broken Python or shell. The environments are real, and each fix is run as it is printed."""

import getpass
import json
import os
import re
import shutil

import pytest
import yaml

from current import PYTHON, RELEASE, SITE
from jaxlib_doctor import cli, packages, probes, specs
from jaxlib_doctor.installation import Installation
from jaxlib_feedstock import ROOT
from jaxlib_recipe import RECIPE
from patient import failing
from support import edit, hidden, in_environment, shared_library

OLD_JAX = "0.7.2"


@pytest.fixture
def shell(shell_in, cpu_env):
    return shell_in(cpu_env)


def test_sound_environments_pass(shell_in, cpu_env, cuda12_env, cuda13_env):
    for prefix in (cpu_env, cuda12_env, cuda13_env):
        checks = shell_in(prefix).doctor("--no-device")
        assert not failing(checks)
        assert {"avx", "pip", "versions", "variant", "visibility"} < checks.keys()
        assert "right value" in checks["computation"]["detail"]
    assert {"shadowing", "tools", "known-faults", "libraries"} < checks.keys()
    assert "OK   avx: " in in_environment(cpu_env, "python", "-m", "jaxlib_doctor", "--no-device").stdout


@pytest.mark.parametrize(
    ("file", "check", "program"),
    [
        ("jax.py", "imports", "jaxlib-doctor"),
        ("jaxlib/__init__.py", "imports", "jaxlib-doctor"),
        ("numpy.py", "imports", "python -m jaxlib_doctor"),
        ("random.py", "computation", "python -m jaxlib_doctor"),
    ],
)
def test_a_file_in_the_current_folder_is_named_and_never_run(shell, tmp_path, file, check, program):
    stray = tmp_path / "work" / file
    stray.parent.mkdir(exist_ok=True)
    stray.write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (tmp_path / "work/test.py").touch()  # named like a standard module that JAX does not import
    assert str(stray).removesuffix("/__init__.py") in shell.cured(check, program=program)["detail"]
    shell("python -c 'import jax; jax.numpy.ones(2)'")
    assert not (tmp_path / "ran").exists()


def test_another_jax_on_pythonpath(shell, tmp_path):
    other, harmless = tmp_path / "other jax", tmp_path / "harmless"
    shell(f"pip install --no-deps --target '{other}' jax=={OLD_JAX}")
    shell.export(PYTHONPATH=f"{other}:{harmless}")
    assert f"jax {OLD_JAX} in {other} hides conda's {RELEASE}" in shell.cured("pip")["detail"]
    shutil.rmtree(other / f"jax-{OLD_JAX}.dist-info")  # now it is like a checkout
    shell.export(PYTHONPATH=f"{harmless}:{other}/")
    assert str(other / "jax") in shell.cured("imports")["detail"]
    assert shell("echo $PYTHONPATH") == f"{harmless}\n"


def test_a_standard_module_hidden_on_pythonpath(shell, tmp_path):
    (tmp_path / "dataclasses.py").write_text("raise SystemExit('an old backport')")
    shell.export(PYTHONPATH=tmp_path)
    assert "an old backport" in shell.cured("computation", "--no-device")["detail"]


@pytest.mark.parametrize(("spec", "check"), [("numpy==1.26.4", "dependencies"), (f"jax=={OLD_JAX}", "pip")])
def test_an_old_package_in_the_users_site(shell, tmp_path, spec, check):
    shell(f"pip install --user --no-deps --ignore-installed {spec}")
    assert f"{spec.replace('==', ' ')} in {tmp_path / '.local' / SITE}" in shell.cured(check)["detail"]


def test_files_in_the_users_site_that_pip_does_not_know(shell, tmp_path):
    (tmp_path / ".local" / SITE).mkdir(parents=True)
    (tmp_path / ".local" / SITE / "ml_dtypes.py").touch()
    assert shell.cured("imports")["fix"] == "export PYTHONNOUSERSITE=1"


def test_a_venv_on_top_is_the_python_that_is_checked(shell, tmp_path):
    shell("python -m venv --without-pip ../venv && . ../venv/bin/activate")
    assert "does not see the packages" in shell.cured("python")["detail"]
    shell(f"python -m pip install --no-deps jax=={OLD_JAX}")
    assert failing(shell.doctor(program="python -m jaxlib_doctor")) == {"pip"}
    assert not failing(shell.doctor(program=f"{shell.prefix}/bin/python -m jaxlib_doctor"))
    assert str(tmp_path / "venv" / SITE) in shell.cured("pip")["detail"]


def test_another_python_ahead_of_the_active_environment(shell, tmp_path):
    (tmp_path / "shims").mkdir()
    (tmp_path / "shims/python").symlink_to(shutil.which("true"))
    shell(f'export CONDA_PREFIX={shell.prefix} PATH={tmp_path}/shims:"$PATH"')
    assert "shims/python" in shell.cured("python", status="warn")["detail"]


@pytest.mark.parametrize(
    ("variable", "value", "check", "said"),
    [
        ("JAX_TRANSFER_GUARD", "disallow", "computation", "Disallowed host-to-device transfer"),
        ("JAX_ENABLE_X64", "maybe", "computation", "ValueError: invalid truth value"),
        ("XLA_FLAGS", "--xla_long_gone", "computation", "Unknown flag in XLA_FLAGS: --xla_long_gone"),
        ("JAX_PLATFORMS", "cuda", "visibility", "which the cpu build does not have"),
    ],
)
def test_a_variable_that_stops_jax(shell, variable, value, check, said):
    shell.export(**{variable: value, "OMP_NUM_THREADS": 1})
    found = shell.cured(check)
    assert (said in found["detail"], found["fix"]) == (True, f"unset {variable}")


def test_a_preloaded_library_that_crashes_jax(shell, tmp_path):
    source = "#include <signal.h>\nint pthread_setname_np() { return raise(SIGILL); }"
    shell.export(LD_PRELOAD=shared_library(tmp_path / "libbad.so", "-w", source=source))
    assert "crashed with SIGILL" in shell.cured("computation")["detail"]


@pytest.mark.parametrize("kilobytes", [150_000, 700_000])
def test_a_limit_on_memory(shell, kilobytes):
    shell(f"ulimit -S -v {kilobytes}")
    assert f"`ulimit -v` allows {kilobytes} kB" in shell.cured("limits")["detail"]


def test_a_hard_limit_gets_advice_and_a_wide_one_is_no_fault(shell):
    shell(f"ulimit -v {1 << 30}")
    assert shell.doctor()["limits"]["status"] == "ok"
    shell.export(XLA_FLAGS="--xla_long_gone")
    assert failing(shell.doctor()) == {"computation"}
    shell("unset XLA_FLAGS; ulimit -v 700000")
    assert shell.doctor()["limits"]["fix"].startswith("raise `ulimit -v`")


@pytest.mark.skipif(os.geteuid() != 0, reason="it needs a user who runs nothing else")
@pytest.mark.parametrize("threads", [1, 6])
def test_a_limit_on_threads(shell, threads):
    shell(f"ulimit -S -u {threads}")  # root, and so the shell, is exempt
    reading = "--inh-caps=+dac_read_search --ambient-caps=+dac_read_search"
    program = f"setpriv --reuid={60000 + threads} {reading} {shell.prefix}/bin/jaxlib-doctor"
    assert f"`ulimit -u` allows {threads} threads" in shell.cured("limits", program=program)["detail"]


def test_a_full_control_group_is_named(shell):
    group = "sys/fs/cgroup/job"
    shell.on_machine({"proc/self/cgroup": "0::/job/step", f"{group}/pids.max": "20", f"{group}/pids.current": "3"})
    assert "pids.max allows 20 threads" in shell.doctor()["limits"]["detail"]


def test_a_closed_pipe_ends_it_quietly(shell):
    assert shell("jaxlib-doctor 2>&1 | head -1") == "OK   avx: this CPU can run this build\n"
    assert shell("jaxlib-doctor | head -0; jaxlib-doctor --json | head -0") == ""


def test_a_damaged_record_is_named(shell, cpu_env):
    record = next(cpu_env.glob("conda-meta/scipy-*.json"))
    with hidden(record):
        record.write_text("{")
        assert str(record) in shell.doctor()["environment"]["detail"]
        assert "FAIL environment" in shell("jaxlib-doctor --report", status=1)


def test_a_cpu_with_no_avx_is_told_without_importing_jaxlib(cpu_env, tmp_path, monkeypatch):
    (tmp_path / "proc").mkdir()
    (tmp_path / "proc/cpuinfo").write_text("flags\t\t: fpu sse sse2 ssse3 sse4_2\n")
    monkeypatch.setattr(probes, "compute", None)
    checks = list(cli.diagnose(Installation.read(cpu_env), device=False, root=tmp_path))
    assert [check.name for check in checks if check.status == "fail"] == ["avx"]
    assert "--origin source --cpu-baseline none" in checks[0].fix
    assert checks[-1].status == "skip"


def test_an_x86_python_on_a_mock_arm_mac(shell, cpu_env):
    shell.on_machine({"usr/sbin/sysctl": '#!/bin/sh\n[ "$2" = hw.optional.arm64 ] && echo 1'})
    (shell.machine / "usr/sbin/sysctl").chmod(0o755)
    assert not failing(shell.doctor())
    record = next(cpu_env.glob("conda-meta/python-3*.json"))
    edit(record, '"linux-64"', '"osx-64"')
    try:
        checks = shell.doctor()
    finally:
        edit(record, '"osx-64"', '"linux-64"')
    assert failing(checks) == {"avx"}
    assert "use the Arm Python" in checks["avx"]["fix"]
    shell.on_machine({"proc/cpuinfo": "vendor_id\t: VirtualApple\nflags\t\t: fpu sse4_2\n"})
    assert "--platform linux/arm64" in shell.doctor()["avx"]["fix"]


def test_a_known_break_is_found_with_or_without_the_channels_patch(shell, cpu_env, tmp_path):
    info = tmp_path / ".local" / SITE / "flax-0.12.6.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: flax\nVersion: 0.12.6\n")
    record = next(cpu_env.glob("conda-meta/jax-0*.json"))
    edit(record, "flax >0.12.6", "optax >9")
    try:
        checks = shell.doctor()
        assert failing(checks) == {"known-breaks"}
        assert "flax 0.12.6 does not work" in checks["known-breaks"]["detail"]
        (info / "METADATA").write_text("Name: optax\nVersion: 0.2\n")
        assert "optax 0.2" in shell.doctor()["known-breaks"]["detail"]
    finally:
        edit(record, "optax >9", "flax >0.12.6")


def test_the_doctor_has_every_known_break():
    """A hosted channel takes no index patches, so the doctor is all that its users have."""
    patches = yaml.safe_load((RECIPE / "index_patches.yaml").read_bytes())["constraints"]
    assert json.loads(packages.KNOWN_BREAKS.read_bytes()) == [one for one in patches if not one["add"].startswith("__")]


@pytest.mark.parametrize(
    ("spec", "good", "bad"),
    [
        ("numpy>=2.2", "2.2.0", "1.26.4"),
        ("flax >0.12.6", "0.12.10", "0.12.6"),
        ("x >=1.5,<2 build_0", "1.10rc1", "2.0.0"),
        ("x 1.2.*|3", "1.2.9", "1.20"),
        ('x==2.0; extra == "y"', "2", "2.1"),
    ],
)
def test_version_ranges(spec, good, bad):
    assert [specs.satisfies(version, specs.split(spec)[1]) for version in (good, bad)] == [True, False]


def test_the_report_holds_no_name_home_or_secret(shell_in, cpu_env, tmp_path):
    home = tmp_path / "marie.curie"
    home.mkdir()
    shell = shell_in(cpu_env, home)
    (home / "work/jax.py").touch()
    shell.export(USER="mcurie", XLA_FLAGS="--xla_dump_to=/scratch/mcurie_dumps", JAX_API_TOKEN="hunter2")
    shell.export(LD_LIBRARY_PATH=f"/home/pierre/lib:/data/{getpass.getuser()}/lib")
    record = next(cpu_env.glob("conda-meta/jaxlib-core-*.json"))
    url, private = (
        json.loads(record.read_bytes())["url"],
        "https://me:hunter2@example.org/t/hunter2/jax/linux-64/x.conda",
    )
    edit(record, url, private)
    try:
        said = shell("jaxlib-doctor --report", status=1)
        with hidden(cpu_env / SITE / "scipy"):
            fix = shell_in(cpu_env).doctor()["dependencies"]["fix"]
    finally:
        edit(record, private, url)
    assert "-c https://example.org/jax -c " in fix
    assert said.startswith("```text\n")
    assert said.endswith("\n```\n")
    assert all(
        text in said for text in ("~/work/jax.py", f"jaxlib {RELEASE} cpu_", f"python {PYTHON}", "example.org/jax")
    )
    assert not [word for word in ("curie", "pierre", "hunter2", f"/{getpass.getuser()}/") if word in said]
    assert "hunter2" not in fix


def test_the_troubleshooting_page_names_every_check_and_no_other():
    source = "".join(path.read_text() for path in (RECIPE / "jaxlib_doctor").rglob("*.py"))
    rows = re.findall(r"^\|[^|]+\| ((?:`[a-z-]+`(?:, )?)+) \|", (ROOT / "docs/troubleshooting.md").read_text(), re.M)
    assert set(re.findall(r"[a-z-]+", " ".join(rows))) == set(re.findall(r'(?:Check|Step)\(\s*"([a-z-]+)"', source)) - {
        "device"
    }


def test_it_changes_nothing(shell_in, cuda12_env, tmp_path):
    def state():
        files = (path for path in (*(cuda12_env / SITE).rglob("*"), *tmp_path.rglob("*")) if path.is_file())
        return {path: path.stat().st_mtime_ns for path in files if path.suffix != ".pyc"}

    shell, before = shell_in(cuda12_env), state()
    shell.doctor()
    assert state() == before
