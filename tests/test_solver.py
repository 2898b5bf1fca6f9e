"""What real conda chooses from our channel plus conda-forge."""

import json
from fnmatch import fnmatch

import pytest

import support
from jaxlib_recipe.locks import version_key


def solved(channel, driver, *specs):
    words = ("create", "--dry-run", "--json", "-n", "solved", *support.channels(channel), "python=3.12", *specs)
    links = json.loads(support.conda(*words, CONDA_OVERRIDE_CUDA=driver).stdout)["actions"]["LINK"]
    return {link["name"]: link for link in links}


@pytest.mark.parametrize(
    ("driver", "spec", "build"),
    [
        ("", "jax", "cpu_*"),
        ("11.8", "jax", "cpu_*"),
        ("12.4", "jax", "cuda129_*_cudnn910_*"),
        ("13.0", "jax", "cuda131_*_cudnn920_*"),
        ("13.1", "jaxlib=*=cuda12*", "cuda129_*"),
        ("13.1", "jaxlib=*=*cudnn912*", "cuda131_*_cudnn912_*"),
        ("13.1", "jaxlib-cpu", "cpu_*"),
        ("13.1", "jaxlib-cuda12", "cuda129_*"),
        ("13.1", "jaxlib-cuda13", "cuda131_*"),
        ("13.1", "jaxlib-rocm", "rocm7_*"),
        ("", "jaxlib=*=rocm*", "rocm7_*"),
        ("", "jaxlib=*=rocm10*", "rocm10_*"),
    ],
)
def test_choice(channel, driver, spec, build):
    packages = solved(channel, driver, "jax", spec)
    jaxlib = packages["jaxlib"]
    assert fnmatch(jaxlib["build_string"], f"{build}wheel_*")
    assert packages["jax"]["version"] == packages["jaxlib-core"]["version"] == jaxlib["version"]
    assert "jaxlib-doctor" in packages
    assert not [name for name in packages if "-dev" in name]
    if "cudnn" in jaxlib["build_string"]:
        assert f"cudnn9{version_key(packages['libcudnn']['version'])[1]}_" in jaxlib["build_string"]
    if "cuda13" in jaxlib["build_string"]:
        assert version_key(packages["libcublas"]["version"]) >= (13, 2)
        assert version_key(packages["cuda-cupti"]["version"]) < (13, 2)


@pytest.mark.parametrize(
    ("driver", "specs"),
    [
        ("", ["jaxlib=0.12.1", "jax=0.12.0"]),
        ("13.1", ["jaxlib=0.12.0", "jax-cuda13-plugin"]),
        ("12.9", ["jaxlib=0.12.1=cuda13*"]),
    ],
)
def test_mixtures_cannot_be_solved(channel, driver, specs):
    words = ("create", "--dry-run", "-n", "solved", *support.channels(channel), *specs)
    assert "UnsatisfiableError" in support.conda(*words, status=1, CONDA_OVERRIDE_CUDA=driver).said


@pytest.mark.sweep
def test_conda_installs_cuda12_with_no_driver_and_it_computes(channel, tmp_path):
    prefix = tmp_path / "env"
    words = ("-y", "-p", prefix, *support.channels(channel))
    support.conda("create", *words, "python=3.12")
    support.conda("install", *words, "jaxlib=*=cuda12*", "jax", CONDA_OVERRIDE_CUDA="12.9")
    assert not [name for name in support.installed(prefix) if "-dev" in name]
    support.in_environment(prefix, "jaxlib-doctor", "--no-device")
    assert "pypi" not in support.conda("list", "-p", prefix).stdout


@pytest.mark.sweep
def test_rocm_is_not_taken_unasked_at_an_equal_version(tmp_path):
    support.feedstock("build", "cpu", "rocm7", "--release=0.12.0", "--python=3.12", "--no-test", "--output", tmp_path)
    assert solved(tmp_path, "", "jax")["jaxlib"]["build_string"].startswith("cpu_")
