"""What real conda chooses from our channel plus conda-forge."""

import json
from fnmatch import fnmatch

import pytest

import mock_channel
import support
from current import PYTHON, RELEASE, ROCM_RELEASE
from jaxlib_doctor.installation import version_key


def solved(channel, driver, *specs):
    words = ("create", "--dry-run", "--json", "-n", "solved", *support.channels(channel), f"python={PYTHON}", *specs)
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
        ("", [f"jaxlib=={RELEASE}", f"jax<{RELEASE}"]),
        ("13.1", [f"jaxlib<{RELEASE}", f"jax-cuda13-plugin=={RELEASE}"]),
        ("12.9", [f"jaxlib={RELEASE}=cuda13*"]),
    ],
)
def test_mixtures_cannot_be_solved(channel, driver, specs):
    words = ("create", "--dry-run", "-n", "solved", *support.channels(channel), *specs)
    assert "UnsatisfiableError" in support.conda(*words, status=1, CONDA_OVERRIDE_CUDA=driver).said


@pytest.mark.sweep
def test_conda_installs_cuda12_with_no_driver_and_it_computes(channel, tmp_path):
    prefix = tmp_path / "env"
    words = ("-y", "-p", prefix, *support.channels(channel))
    support.conda("create", *words, f"python={PYTHON}")
    support.conda("install", *words, "jaxlib=*=cuda12*", "jax", CONDA_OVERRIDE_CUDA="12.9")
    assert not [name for name in support.installed(prefix) if "-dev" in name]
    support.in_environment(prefix, "jaxlib-doctor", "--no-device")
    assert "pypi" not in support.conda("list", "-p", prefix).stdout


@pytest.mark.parametrize(("tracked", "build"), [(True, "cpu_"), (False, "rocm7_")])
def test_only_track_features_keeps_a_newer_rocm_from_being_taken_unasked(channel, tmp_path, tracked, build):
    records = mock_channel.records_of(channel)
    newer = [mock_channel.at_version(one, ROCM_RELEASE, "99.0") for one in records if one["version"] == ROCM_RELEASE]
    newer = [one for one in newer if one["name"] != "jaxlib" or one["build"].startswith("rocm")]
    if not tracked:
        newer = [{key: value for key, value in one.items() if key != "track_features"} for one in newer]
    assert solved(mock_channel.write(tmp_path, records + newer), "", "jaxlib")["jaxlib"]["build_string"].startswith(
        build
    )
