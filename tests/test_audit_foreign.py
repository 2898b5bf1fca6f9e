"""The audit of Mach-O and PE files, on small files of upstream's wheels in which one name is overwritten."""

import zipfile

import pytest

from current import LOCK, OTHER_PYTHON
from jaxlib_recipe import fetch
from jaxlib_recipe.audit import audit
from tiny_packages import unpacked

PARTS = {
    "osx-arm64": ("jaxlib/_xla.so", "libjax_common.dylib", ["__osx >=11.0"]),
    "win-64": ("jaxlib/_xla.pyd", "jax_common.dll", ["ucrt", "vc14_runtime"]),
}
LIBCXX, COMMON = b"/usr/lib/libc++.1.dylib", b"jax_common.dll"


@pytest.fixture
def findings(tmp_path):
    def of(platform, old=b"", new=b"", *, more=(), less="", common_in="jaxlib"):
        member, common, depends = PARTS[platform]
        with zipfile.ZipFile(fetch.fetch(LOCK.wheel("jaxlib", platform, OTHER_PYTHON))) as wheel:
            content = wheel.read(member)
        assert old in content
        files = {f"site/{member}": content.replace(old, new.ljust(len(old), b"\0")), f"site/{common_in}/{common}": ""}
        needs = [one for one in (*depends, *more) if one != less]
        root = unpacked(tmp_path / str(len(list(tmp_path.iterdir()))), subdir=platform, depends=needs, files=files)
        return "\n".join(map(str, audit(root, label="tiny")))

    return of


@pytest.mark.parametrize("platform", PARTS)
def test_the_packages_own_library_must_be_within_reach(findings, platform):
    assert findings(platform) == ""
    assert f"links site/elsewhere/{PARTS[platform][1]}" in findings(platform, common_in="elsewhere")


@pytest.mark.parametrize(
    ("platform", "old", "new", "message"),
    [
        ("osx-arm64", LIBCXX, b"/opt/hb/libc++.1.dylib", "neither the system's nor relative"),
        ("osx-arm64", LIBCXX, b"@rpath/libz.1.dylib", "libzlib is not a dependency"),
        ("osx-arm64", LIBCXX, b"@rpath/libgrpc.dylib", "a shared abseil, gRPC or protobuf"),
        ("osx-arm64", b"@loader_path/../_solib", b"/Users/builder/lib", "not relative to the file"),
        ("win-64", COMMON, b"mkl_rt.2.dll", "mkl_rt.2.dll, and its package is not a dependency"),
        ("win-64", COMMON, b"abseil_dll.dll", "a shared abseil, gRPC or protobuf"),
    ],
)
def test_a_library_from_outside(findings, platform, old, new, message):
    assert message in findings(platform, old, new)


def test_a_runtime_that_is_no_dependency(findings):
    assert "vc14_runtime or vs2015_runtime is not a dependency" in findings("win-64", less="vc14_runtime")


def test_a_windows_module_fits_one_python(findings):
    assert findings("win-64", COMMON, b"python313.dll", more=["python >=3.13,<3.14.0a0"]) == ""
    assert "allows another Python" in findings("win-64", COMMON, b"python313.dll", more=["python >=3.13"])
