"""`build`, for real."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import zipfile

import pytest
from conda_package_streaming.package_streaming import stream_conda_component

import support
from jaxlib_feedstock import ROOT
from jaxlib_feedstock.archives import read_info
from jaxlib_feedstock.benchmark import cache_with_only_downloads
from jaxlib_feedstock.channel import content_id
from jaxlib_recipe import fetch, locks, rows
from support import feedstock

CPU = ("build", "cpu", "--python", "3.12", "--no-test")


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
    assert "cuda131_py312_cudnn912_wheel" in said


def test_run_exports_come_in_and_go_out(channel):
    lock = locks.load_all()["0.12.1"]
    depends = info(channel, "jax-cuda12-pjrt-*")["depends"]
    for name, version in lock.toolkits["cuda12"].pins.items():
        assert any(spec.startswith(f"{name} >={version},<") for spec in depends)
    assert "__glibc >=2.27,<3.0.a0" in depends
    assert not [spec for spec in depends if spec.startswith("python")]
    assert info(channel, "jaxlib-0.12.1-cpu*", "run_exports.json") == {"weak": ["jaxlib >=0.12.1,<0.13.0a0"]}


def test_a_wheel_that_differs_from_the_lock_stops_the_build(checkout, tmp_path):
    cache = cache_with_only_downloads(tmp_path / "cache", shared=["launcher"])
    locked = locks.load_all()["0.12.1"].wheel("jax", "any", "any")
    support.edit(checkout / "recipe/releases/0.12.1.yaml", locked.sha256, "0a" * 32)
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
        next(line for line in build.stdout if "packaging jaxlib-core" in line)
        next(line for line in build.stdout if "packaging" in line)
        build.terminate()  # handled as Ctrl-C is, which a background job would ignore
        build.communicate()
    assert build.returncode == 130
    assert support.snapshot(output) == before

    again = feedstock(*CPU, root=checkout, **cache).stdout
    assert "packaging jaxlib-core" not in again
    assert "Recipe tests: not run" in again
    assert len(contents(output)) == 6
    assert contents(output).items() <= contents(channel).items()

    assert "building" not in feedstock(*CPU, root=checkout, **cache).stdout

    before = support.snapshot(output)
    support.edit(checkout / "recipe/releases/0.12.1.yaml", "numpy: '>=2.2'", "numpy: '>=1.0'")
    assert "allows an older numpy" in feedstock(*CPU, root=checkout, status=1, **cache).stderr
    support.edit(checkout / "recipe/build.sh", "set -euo pipefail", "echo 'error: broken on purpose'; exit 1")
    assert "broken on purpose" in feedstock(*CPU, root=checkout, status=1, **cache).stderr
    assert support.snapshot(output) == before


@pytest.mark.parametrize(
    ("platform", "site", "floor"),
    [
        ("osx-arm64", "lib/python3.13/site-packages", "__osx >=11.0"),
        ("win-64", "Lib/site-packages", "ucrt >=10.0.20348.0"),
    ],
)
def test_a_foreign_package_has_its_layout_and_upstreams_binaries(tmp_path, platform, site, floor):
    done = feedstock("build", "cpu", "--platform", platform, "--python", "3.13", "--output", tmp_path)
    assert f"Recipe tests: not run ({platform} packages cannot run" in done.stdout
    assert floor in info(tmp_path, "jaxlib-core-*")["depends"]
    (package,) = tmp_path.glob(f"{platform}/jaxlib-core-*")
    files = {member.name: tar.extractfile(member).read() for tar, member in stream_conda_component(package)}
    assert f"{site}/jaxlib/__pycache__/xla_client.cpython-313.pyc" in files
    with zipfile.ZipFile(fetch.fetch(locks.load_all()["0.12.1"].wheel("jaxlib", platform, "3.13"))) as wheel:
        native = [name for name in wheel.namelist() if name.endswith((".so", ".dylib", ".dll", ".pyd"))]
        assert native
        assert all(files[f"{site}/{name}"] == wheel.read(name) for name in native)
    assert info(tmp_path, "jaxlib-doctor-*", "link.json")["noarch"]["entry_points"]


@pytest.mark.sweep
def test_every_wheel_row_builds_and_shared_names_have_one_content(tmp_path):
    platforms = dict.fromkeys(row.platform for row in rows.matrix(locks.load_all().values()) if row.origin == "wheel")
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
            depends[platform] = sorted(info(output, "jax-cuda13-pjrt-*")["depends"])
    assert depends["linux-aarch64"] == depends["linux-64"]


@pytest.mark.sweep
def test_plain_conda_build_gives_the_same_packages(checkout, tmp_path):
    (config,) = checkout.glob(".ci_support/linux_64_backendcuda12*wheel.yaml")
    words = ("build", checkout / "recipe", "-m", config, "--croot", tmp_path / "root", "--zstd-compression-level=3")
    support.conda(*words, "--output-folder", tmp_path / "plain", CONDA_OVERRIDE_CUDA="12.9")
    feedstock("build", "cuda12", "--no-test", "--output", tmp_path / "tool")
    assert contents(tmp_path / "plain") == contents(tmp_path / "tool")


@pytest.mark.sweep
def test_boa_builds_the_same_files(tmp_path, channel):
    feedstock("build", "cpu", "--python", "3.12", "--builder", "boa", "--output", tmp_path)
    assert contents(tmp_path).keys() <= contents(channel).keys()
    assert info(tmp_path, "jaxlib-core-*", "paths.json") == info(channel, "jaxlib-core-0.12.1-*", "paths.json")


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
    assert "Recipe tests: passed" in support.run(*tool, "build", "cpu", "--python", "3.12", cwd=tmp_path).stdout
    assert support.run(*tool, "list", "--json", cwd=tmp_path).stdout == feedstock("list", "--json").stdout
    assert "in a clone" in support.run(*tool, "bump", cwd=tmp_path, status=2).stderr
