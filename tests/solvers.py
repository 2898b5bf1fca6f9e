"""conda, mamba and pixi, each asked as a user on a described machine would ask it."""

import functools
import json
import os
import tempfile
from pathlib import Path

import yaml

import support
from jaxlib_feedstock.toolenvs import tools
from jaxlib_recipe.files import cache_dir

# A mock of the conda plugin nvidia-virtual-packages, from CEP 46.
ARCH_PLUGIN = """
import os
from conda import plugins

@plugins.hookimpl
def conda_virtual_packages():
    yield plugins.CondaVirtualPackage("cuda_arch", os.environ["CONDA_OVERRIDE_CUDA_ARCH"], "0")
"""


@functools.cache
def others():
    return tools.ensure("installers", ("mamba ==2.9.0", "pixi ==0.69.0"))


def environment(scratch, driver="", arch=""):
    machine = {"CONDA_OVERRIDE_CUDA": driver} | ({"CONDA_OVERRIDE_CUDA_ARCH": arch} if arch else {})
    private = {"MAMBA_ROOT_PREFIX": str(scratch / "root"), "PIXI_HOME": str(scratch / "pixi"), "HOME": str(scratch)}
    if bundle := os.environ.get("REQUESTS_CA_BUNDLE"):  # conda reads this one, and mamba does not
        private["MAMBA_SSL_VERIFY"] = bundle
    return others().environ(**machine, **private, PIXI_CACHE_DIR=str(cache_dir() / "packages-of-pixi"))


def _channels(channel):
    return support.channels(channel) if channel else ["--override-channels", "-c", "conda-forge"]


def _conda(scratch, channel, specs, driver, arch):
    variables = {"CONDA_OVERRIDE_CUDA": driver}
    if arch:
        (scratch / "mock_arch.py").write_text(ARCH_PLUGIN)
        (scratch / "mock_arch-1.dist-info").mkdir()
        (scratch / "mock_arch-1.dist-info/METADATA").write_text("Name: mock-arch\nVersion: 1\n")
        (scratch / "mock_arch-1.dist-info/entry_points.txt").write_text("[conda]\nmock-arch = mock_arch\n")
        variables |= {"PYTHONPATH": str(scratch), "CONDA_OVERRIDE_CUDA_ARCH": arch}
    words = ("create", "--dry-run", "--json", "-p", scratch / "env", *_channels(channel), *specs)
    answer = json.loads(support.conda(*words, status=None, **variables).stdout)
    if "actions" not in answer:
        assert answer["exception_name"].endswith(("UnsatisfiableError", "PackagesNotFoundError")), answer
        return {}
    return {link["name"]: (link["version"], link["build_string"]) for link in answer["actions"]["LINK"]}


def _mamba(scratch, channel, specs, driver, arch):
    words = ("create", "--dry-run", "--json", "-p", scratch / "env", *_channels(channel), *specs)
    done = support.run(others().program("mamba"), *words, status=None, env=environment(scratch, driver, arch))
    if done.returncode:
        assert "solve" in done.said, done.said
        return {}
    return {link["name"]: (link["version"], link["build"]) for link in json.loads(done.stdout)["actions"]["LINK"]}


def pixi(workspace, *words, driver="", arch="", status=0):
    variables = environment(workspace, driver, arch)
    return support.run(others().program("pixi"), *words, cwd=workspace, env=variables, status=status)


def pixi_workspace(folder, channel, driver=""):
    """pixi solves for the machine that its manifest describes. Its own map of PyPI names is on another host."""
    channels = [channel.as_uri(), "conda-forge"] if channel else ["conda-forge"]
    lines = ["[workspace]", f"channels = {json.dumps(channels)}", 'platforms = ["linux-64"]', "conda-pypi-map = {}"]
    lines += ["[system-requirements]", f'cuda = "{driver}"'] if driver else []
    (folder / "pixi.toml").write_text("\n".join(lines) + "\n")
    return folder


def pixi_locked(workspace):
    """Its conda packages, and the names of those from PyPI."""
    packages = yaml.load((workspace / "pixi.lock").read_bytes(), yaml.CSafeLoader)["packages"]
    files = (
        Path(one["conda"]).name.removesuffix(".conda").removesuffix(".tar.bz2") for one in packages if "conda" in one
    )
    from_conda = {name: (version, build) for name, version, build in (file.rsplit("-", 2) for file in files)}
    return from_conda, {one["name"] for one in packages if "pypi" in one}


def _pixi(scratch, channel, specs, driver, arch):
    workspace = pixi_workspace(scratch, channel, driver)
    done = pixi(workspace, "add", "--no-install", *specs, driver=driver, arch=arch, status=None)
    if done.returncode:
        assert "Cannot solve" in done.said, done.said
        return {}
    return pixi_locked(workspace)[0]


SOLVERS = {"conda": _conda, "mamba": _mamba, "pixi": _pixi}


def solved(solver, channel, specs, driver="", arch=""):
    """Each package's version and build string; nothing if there is no solution. No channel means conda-forge alone."""
    with tempfile.TemporaryDirectory() as scratch:
        return SOLVERS[solver](Path(scratch), channel, specs, driver, arch)
