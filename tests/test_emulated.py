"""The Arm and Windows packages, under QEMU and Wine. The sweeps need the Debian packages that `--emulate` names."""

import json
import shutil
import sys

import pytest

import stand_ins
import support
from current import CPU, LOCK, OTHER_PYTHON, RELEASE
from jaxlib_feedstock import ROOT
from jaxlib_feedstock.building.emulation import Wine, windows_path
from jaxlib_feedstock.channels.archives import read_info
from jaxlib_feedstock.toolenvs import conda_forge
from jaxlib_recipe import fetch
from jaxlib_recipe.files import cache_dir, files_under
from support import feedstock

NEEDS = [f"{name} {spec}" for name, spec in LOCK.projects["jax"].requires.items()]
NEEDS += ["pefile", "py-rattler >=0.22", "pyelftools", "pyyaml"]


def emulated(tmp_path, platform, python, **options):
    if not stand_ins.can_be_had(platform, python):
        pytest.skip(f"conda-forge has no Python {python} for {platform} here")
    extra = stand_ins.channel(tmp_path / "stand-ins", platform, python, NEEDS)
    words = ("build", "cpu", "--platform", platform, "--python", python, "--output", tmp_path / "out")
    return feedstock(*words, "--emulate", "--channel", extra, **options)


@pytest.mark.parametrize(("platform", "package"), [("linux-aarch64", "qemu-user-static"), ("win-64", "wine wine64")])
def test_a_missing_emulator_is_named_with_its_package(platform, package, tmp_path):
    done = feedstock("build", "cpu", "--platform", platform, "--emulate", status=1, PATH=tmp_path)
    assert f"apt install {package}" in done.stderr


def test_qemu_without_arms_c_library_is_named_too(tmp_path):
    (tmp_path / "qemu-aarch64").symlink_to(sys.executable)
    words = ("build", "cpu", "--platform", "linux-aarch64", "--emulate")
    assert "libc6-arm64-cross" in feedstock(*words, status=1, PATH=tmp_path, QEMU_LD_PREFIX=tmp_path).stderr


def test_no_emulator_runs_macos():
    assert "linux-aarch64 or win-64" in feedstock("build", "cpu", "--platform=osx-arm64", "--emulate", status=2).stderr


@pytest.mark.sweep
@pytest.mark.parametrize("python", CPU.pythons)
@pytest.mark.parametrize(("platform", "emulator"), [("linux-aarch64", "QEMU"), ("win-64", "Wine")])
def test_the_cpu_packages_pass_emulated(tmp_path, clean_cache, platform, emulator, python):
    done = emulated(tmp_path, platform, python, JAXLIB_FEEDSTOCK_CACHE=clean_cache)
    assert f"Recipe tests: passed under emulation ({emulator})." in done.stdout
    (log,) = clean_cache.glob(f"stages/*/logs/test_{platform}_jaxlib-{RELEASE}-*")
    assert "check: computing.on_cpu" in log.read_text()


@pytest.mark.sweep
@pytest.mark.parametrize("platform", ["linux-aarch64", "win-64"])
def test_a_wrong_result_fails_emulated(checkout, tmp_path, clean_cache, platform):
    support.edit(checkout / "recipe/meta.yaml", "- pip check\n", '- python -c "raise SystemExit(3)"\n')
    done = emulated(tmp_path, platform, OTHER_PYTHON, root=checkout, status=1, JAXLIB_FEEDSTOCK_CACHE=clean_cache)
    assert f"Failed while testing {platform}/jaxlib-{RELEASE}" in done.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.sweep
def test_the_windows_build_steps_run_emulated_when_conda_build_takes_the_wrong_python(tmp_path):
    """As conda-build starts them: bld.bat, then a copy of the outputs' script with the first Python on PATH."""
    wine, machine, python = Wine(), conda_forge.Machine("win-64"), OTHER_PYTHON
    tools = ["python-installer", "packaging", "pip", "psutil", "pyelftools", "pyyaml"]
    extra = stand_ins.channel(tmp_path / "stand-ins", "win-64", python, tools)
    build, wrong, work, prefix = (tmp_path / name for name in ("build", "wrong", "work", "prefix"))
    for folder, specs in ((build, tools), (wrong, [])):
        conda_forge.install([f"python {python}.*", *specs], folder, machine, first=[extra])
        wine.adapt(folder)
    work.mkdir()
    shutil.copy(ROOT / "recipe/install_output.py", work)
    for project in ("jax", "jaxlib"):
        fetch.fetch(LOCK.wheel(project, "win-64", python))
    paths = {"BUILD_PREFIX": build, "PREFIX": prefix, "SRC_DIR": work, "RECIPE_DIR": ROOT / "recipe"}
    row = {"PLATFORM": "win-64", "BACKEND": "cpu", "CUDNN_LEVEL": "none", "ORIGIN": "wheel", "RELEASE": RELEASE}
    row |= {"PYTHONS": python, "PYTHON": python, "PART": "core", "FEEDSTOCK_CACHE": windows_path(cache_dir())}
    with wine.running(tmp_path, wrong) as variables:
        variables |= {name: windows_path(path) for name, path in paths.items()}
        variables |= {f"JAXLIB_{key}": value for key, value in row.items()}
        variables |= {"PKG_NAME": "jaxlib-core", "PKG_VERSION": RELEASE, "CONDA_BUILD": "1"}

        def steps(*commands, status=0):
            return support.run(*wine.script(tmp_path / "steps", commands), env=variables, cwd=work, status=status)

        assert "No module named 'installer'" in steps('python -c "import installer"', status=1).said
        steps(r'call "%RECIPE_DIR%\bld.bat"', "python install_output.py")

    feedstock("build", "cpu", "--platform", "win-64", "--python", python, "--output", tmp_path / "out")
    (package,) = tmp_path.glob("out/win-64/jaxlib-core-*")
    from_linux = {one["_path"] for one in json.loads(read_info(package, "paths.json")["paths.json"])["paths"]}
    assert {path.relative_to(prefix).as_posix() for path in files_under(prefix)} == from_linux
