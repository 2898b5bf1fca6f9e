"""`build`, for real."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import yaml
from conda_package_streaming.package_streaming import stream_conda_component
from packaging.version import Version

import patient
import support
from current import CPU as CPU_ROW
from current import LOCK, OTHER_PYTHON, PYTHON, RELEASE, ROWS, TAG
from jaxlib_feedstock import ROOT
from jaxlib_feedstock.benchmark import cache_with_only_downloads
from jaxlib_feedstock.building.stage import SMALLEST
from jaxlib_feedstock.channels.archives import read_info
from jaxlib_feedstock.channels.publishing import content_id
from jaxlib_feedstock.toolenvs.tools import WORKERS
from jaxlib_recipe import fetch
from support import feedstock

CPU = ("build", "cpu", "--python", PYTHON, "--no-test")


def contents(channel):
    return {f"{path.parent.name}/{path.name}": content_id(path) for path in channel.glob("*/*.conda")}


def info(channel, pattern, name="index.json"):
    (package,) = channel.glob(f"*/{pattern}")
    return json.loads(read_info(package, name)[name])


def test_it_ends_with_install_commands_that_solve(built):
    assert "Audit: passed. Recipe tests: passed." in built[1].stdout
    commands = built[1].stdout.partition("Install with:\n")[2].splitlines()
    assert len(commands) == 6
    specs = shlex.split(commands[2], comments=True)[2:]
    said = support.conda("create", "-n", "solved", "--dry-run", *specs, CONDA_OVERRIDE_CUDA="13.1").said
    assert f"cuda131_{TAG}_cudnn912_wheel" in said


def test_run_exports_come_in_and_go_out(channel):
    depends = info(channel, f"jax-cuda12-pjrt-{RELEASE}-*")["depends"]
    for name, version in LOCK.toolkits["cuda12"].oldest.pins.items():
        assert any(spec.startswith(f"{name} >={version},<") for spec in depends)
    assert "__glibc >=2.27,<3.0.a0" in depends
    assert not [spec for spec in depends if spec.startswith("python")]
    below = f"{Version(RELEASE).major}.{Version(RELEASE).minor + 1}.0a0"
    assert info(channel, f"jaxlib-{RELEASE}-cpu*", "run_exports.json") == {"weak": [f"jaxlib >={RELEASE},<{below}"]}


def test_a_wheel_that_differs_from_the_lock_stops_the_build(checkout, tmp_path):
    cache = cache_with_only_downloads(tmp_path / "cache", shared=["launcher"])
    locked = LOCK.wheel("jax", "any", "any")
    support.edit(checkout / f"recipe/releases/{RELEASE}.yaml", locked.sha256, "0a" * 32)
    done = feedstock(*CPU, root=checkout, status=1, JAXLIB_FEEDSTOCK_CACHE=cache)
    assert "with the sha256 in its release lock" in done.stderr
    assert not (checkout / "build_artifacts").exists()


def test_an_interrupted_build_carries_on_and_gives_the_same_files(checkout, clean_cache, channel):
    """One sequence, since each step needs the state that the last one left."""
    output, cache = checkout / "build_artifacts", {"JAXLIB_FEEDSTOCK_CACHE": str(clean_cache)}
    (output / "noarch").mkdir(parents=True)
    (output / "noarch/repodata.json").write_text("{}")
    before = support.snapshot(output)
    command = support.feedstock_command(*CPU, root=checkout)
    with subprocess.Popen(command, cwd=checkout, env=os.environ | cache, stdout=subprocess.PIPE, text=True) as build:
        next(line for line in build.stdout if "packaging jaxlib-doctor" in line)
        next(line for line in build.stdout if "packaging jax " in line)
        build.terminate()  # handled as Ctrl-C is, which a background job would ignore
        build.communicate()
    assert build.returncode == 130
    assert support.snapshot(output) == before

    again = feedstock(*CPU, root=checkout, **cache).stdout
    assert "packaging jaxlib-doctor" not in again
    assert "Recipe tests: not run" in again
    assert len(contents(output)) == 6
    assert contents(output).items() <= contents(channel).items()

    assert "building" not in feedstock(*CPU, root=checkout, **cache).stdout

    (staged,) = clean_cache.glob("stages/*/channel/noarch/jax-*.conda")
    os.truncate(staged, staged.stat().st_size // 2)
    assert "was damaged in the cache" in feedstock(*CPU, root=checkout, **cache).stdout
    assert contents(output).items() <= contents(channel).items()

    before = support.snapshot(output)
    support.edit(
        checkout / f"recipe/releases/{RELEASE}.yaml",
        f"numpy: '{LOCK.projects['jax'].requires['numpy']}'",
        "numpy: '>=1.0'",
    )
    assert "allows an older numpy" in feedstock(*CPU, root=checkout, status=1, **cache).stderr
    support.edit(checkout / "recipe/build.sh", "set -euo pipefail", "echo 'error: broken on purpose'; exit 1")
    assert "broken on purpose" in feedstock(*CPU, root=checkout, status=1, **cache).stderr
    assert support.snapshot(output) == before


def test_a_channel_inside_the_recipe_folder_is_not_packed(checkout, channel):
    for _ in range(2):
        done = support.run(*support.feedstock_command(*CPU, root=checkout), cwd=checkout / "recipe")
        assert "building" not in done.stdout  # it is the recipe that `channel` was built from
    (checkout / "recipe/notes.tar").write_bytes(bytes(3 << 20))
    assert "notes.tar out of it" in feedstock(*CPU, root=checkout, status=1).stderr


def test_smallest_is_what_ci_uses():
    assert yaml.safe_load((ROOT / "conda-forge.yml").read_bytes())["conda_build"]["zstd_compression_level"] == SMALLEST
    builds = re.findall(r"feedstock build .*", (ROOT / ".github/workflows/conda-build.yml").read_text())
    assert builds
    assert all("--smallest" in line for line in builds)


@pytest.mark.sweep
def test_smallest_holds_the_same_files_in_fewer_bytes_and_every_installer_opens_it(channel, tmp_path):
    feedstock(*CPU, "--smallest", "--output", smallest := tmp_path / "channel")
    assert contents(smallest).items() <= contents(channel).items()
    (core,) = smallest.glob("linux-64/jaxlib-core-*")
    assert core.stat().st_size < 0.9 * (channel / "linux-64" / core.name).stat().st_size
    for tool in ("conda", "mamba", "pixi"):
        (home := tmp_path / tool).mkdir()
        shell = patient.made_by(tool, home, smallest)
        assert support.installed(shell.prefix)["jaxlib-core"]["size"] == core.stat().st_size
        assert not patient.failing(shell.doctor())
        shell.close()


def test_release_is_repeatable():
    said = feedstock("build", "cpu", "--release", RELEASE, "--release", "0.10.2", "--dry-run").stdout
    assert re.findall(r"would build linux-64 cpu wheel (\S+)", said) == [RELEASE, "0.10.2"]


@pytest.mark.parametrize(
    ("platform", "site", "floor"),
    [
        ("osx-arm64", f"lib/python{OTHER_PYTHON}/site-packages", "__osx >=11.0"),
        ("win-64", "Lib/site-packages", "ucrt >=10.0.20348.0"),
    ],
)
def test_a_foreign_package_has_its_layout_and_upstreams_binaries(tmp_path, platform, site, floor):
    done = feedstock("build", "cpu", "--platform", platform, "--python", OTHER_PYTHON, "--output", tmp_path)
    assert f"Recipe tests: not run ({platform} packages cannot run" in done.stdout
    assert floor in info(tmp_path, "jaxlib-core-*")["depends"]
    (package,) = tmp_path.glob(f"{platform}/jaxlib-core-*")
    files = {member.name: tar.extractfile(member).read() for tar, member in stream_conda_component(package)}
    assert f"{site}/jaxlib/__pycache__/xla_client.cpython-{OTHER_PYTHON.replace('.', '')}.pyc" in files
    with zipfile.ZipFile(fetch.fetch(LOCK.wheel("jaxlib", platform, OTHER_PYTHON))) as wheel:
        native = [name for name in wheel.namelist() if name.endswith((".so", ".dylib", ".dll", ".pyd"))]
        assert native
        assert all(files[f"{site}/{name}"] == wheel.read(name) for name in native)
    assert info(tmp_path, "jaxlib-doctor-*", "link.json")["noarch"]["entry_points"]


def test_the_plain_builder_gives_the_same_packages(channel, tmp_path):
    feedstock(*CPU, "--builder", "plain", "--output", tmp_path)
    assert len(contents(tmp_path)) == 6
    assert contents(tmp_path).items() <= contents(channel).items()


@pytest.mark.parametrize(
    ("breakage", "message"),
    [
        ("del conda_build.build.get_build_index", "conda_build.build:get_build_index is gone"),
        ("conda_build.environ.create_env = lambda folder: 0", "create_env no longer takes prefix, env"),
    ],
)
def test_a_replacement_whose_target_has_changed_stops_the_build(breakage, message):
    code = f"import conda_build.build, replacements as r; {breakage}; r.apply(r.Job.BUILD)"
    conda = support.conda_tools()
    done = support.run(conda.program("python"), "-Bc", code, env=conda.environ(PYTHONPATH=str(WORKERS)), status=1)
    assert message in done.stderr
    assert "--builder plain" in done.stderr


def test_build_sh_takes_its_pythons_from_jaxlib_pythons_and_refuses_stale_values(checkout, tmp_path):
    row = {"PLATFORM": "linux-64", "BACKEND": "cpu", "CUDNN_LEVEL": "none", "ORIGIN": "wheel", "RELEASE": RELEASE}
    variables = os.environ | {f"JAXLIB_{key}": value for key, value in row.items()} | {"SRC_DIR": str(tmp_path)}

    def produce(chosen, status=0):
        command = (sys.executable, "-m", "jaxlib_recipe.steps.produce")
        return support.run(*command, cwd=checkout / "recipe", env=variables | {"JAXLIB_PYTHONS": chosen}, status=status)

    produce(f" {PYTHON}, 3.99\r")
    wheels = json.loads((tmp_path / "handover.json").read_bytes())["wheels"]
    assert [Path(wheel).name for wheel in wheels] == [LOCK.wheel(n, "linux-64", PYTHON).file for n in ("jax", "jaxlib")]
    for wrong in ("3.99", TAG):
        assert f"Valid for {CPU_ROW}: {PYTHON}" in produce(wrong, status=1).stderr
    support.edit(checkout / "recipe/backends.yaml", "priority: 2000", "priority: 2500")
    assert "Run `scripts/feedstock rerender`" in produce(PYTHON, status=1).stderr


@pytest.mark.sweep
def test_every_wheel_row_builds_and_shared_names_have_one_content(tmp_path):
    platforms = dict.fromkeys(row.platform for row in ROWS if row.origin == "wheel")
    seen, depends = {}, {}
    for platform in platforms:
        cache = cache_with_only_downloads(tmp_path / "cache")
        output = tmp_path / f"for-{platform}"
        done = feedstock("build", "all", "--platform", platform, "--output", output, JAXLIB_FEEDSTOCK_CACHE=cache)
        shutil.rmtree(cache)  # or the next platform would reuse the noarch packages
        assert ("Recipe tests: passed" in done.stdout) == (platform == "linux-64")
        for name, content in contents(output).items():
            assert seen.setdefault(name, content) == content, name
        if platform.startswith("linux"):
            depends[platform] = sorted(info(output, f"jax-cuda13-pjrt-{RELEASE}-*")["depends"])
    assert depends["linux-aarch64"] == depends["linux-64"]


@pytest.mark.sweep
def test_plain_conda_build_gives_the_same_packages(checkout, tmp_path):
    chosen = f"{PYTHON},{OTHER_PYTHON}"
    (config,) = checkout.glob(".ci_support/linux_64_backendcuda12*wheel.yaml")
    words = ("build", checkout / "recipe", "-m", config, "--croot", tmp_path / "root", "--zstd-compression-level=3")
    support.conda(*words, "--output-folder", tmp_path / "plain", CONDA_OVERRIDE_CUDA="12.9", JAXLIB_PYTHONS=chosen)
    feedstock("build", "cuda12", "--python", chosen, "--no-test", "--output", tmp_path / "tool")
    assert contents(tmp_path / "plain") == contents(tmp_path / "tool")


@pytest.mark.sweep
def test_boa_builds_the_same_files(tmp_path, channel):
    feedstock("build", "cpu", "--python", PYTHON, "--builder", "boa", "--output", tmp_path)
    assert contents(tmp_path).keys() <= contents(channel).keys()
    assert info(tmp_path, "jaxlib-core-*", "paths.json") == info(channel, f"jaxlib-core-{RELEASE}-*", "paths.json")


@pytest.mark.sweep
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_with_pip_it_works_outside_the_checkout(tmp_path, clean_cache, source):
    support.run(sys.executable, "-m", "venv", tmp_path / "venv")
    pip, wanted = tmp_path / "venv/bin/pip", f"git+{ROOT.as_uri()}"
    if source == "wheel":
        support.run(pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
        (wanted,) = tmp_path.glob("*.whl")
    support.run(pip, "install", wanted)
    tool = ("env", f"JAXLIB_FEEDSTOCK_CACHE={clean_cache}", tmp_path / "venv/bin/jaxlib-feedstock")
    assert "Recipe tests: passed" in support.run(*tool, "build", "cpu", "--python", PYTHON, cwd=tmp_path).stdout
    assert support.run(*tool, "list", "--json", cwd=tmp_path).stdout == feedstock("list", "--json").stdout
    assert "in a clone" in support.run(*tool, "bump", cwd=tmp_path, status=2).stderr
