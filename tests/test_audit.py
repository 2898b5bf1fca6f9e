"""Each rule of the audit, on a tiny package that is broken on purpose, and on the same package mended."""

import json
import struct
import tarfile
from pathlib import Path

import pytest
import requests
from hypothesis import given
from hypothesis import strategies as st

from jaxlib_feedstock.channels import archives
from jaxlib_feedstock.toolenvs import conda_forge
from jaxlib_recipe.audit import audit
from jaxlib_recipe.audit.specs import admits_older
from jaxlib_recipe.errors import FeedstockError
from support import feedstock, shared_library
from tiny_packages import SYSTEM, packed, unpacked

TO_LIB = "-Wl,--disable-new-dtags,-rpath,$ORIGIN/.."
INFO = "site-packages/jax_cuda12_plugin-1.0.dist-info"


def findings(root, **package):
    return [str(finding) for finding in audit(unpacked(root, **package), label="tiny")]


def only(found, rule, text):
    assert len(found) == 1, found
    assert found[0].startswith(f"{rule}: ")
    assert text in found[0]


def linking(root, soname, *flags):
    other = shared_library(root.parent / "elsewhere" / soname)
    shared_library(root / "lib/x/a.so", "-Wl,--no-as-needed", other, *flags)


@pytest.fixture
def root(tmp_path):
    return tmp_path / "package"


@pytest.mark.parametrize(
    ("flag", "rule", "text"),
    [
        ("-Wl,--disable-new-dtags,-rpath,/opt/cuda/lib", "rpath", "not relative"),
        ("-Wl,--disable-new-dtags,-rpath,$ORIGIN/../../..", "rpath", "outside the prefix"),
        ("-Wl,--disable-new-dtags,-rpath,$ORIGIN/../_solib_k8", "rpath", "leftover"),
        ("-Wl,--enable-new-dtags,-rpath,$ORIGIN/..", "rpath", "DT_RUNPATH"),
        ("-Wl,-z,execstack", "executable-stack", "glibc 2.41"),
    ],
)
def test_a_badly_linked_library(root, flag, rule, text):
    shared_library(root / "lib/x/a.so", TO_LIB)
    assert findings(root) == []
    shared_library(root / "lib/x/a.so", flag)
    only(findings(root), rule, text)


def test_a_linked_library_must_be_a_dependency_and_within_reach(root):
    linking(root, "libcudart.so.12", TO_LIB)
    only(findings(root), "sonames", "cuda-cudart is not a dependency")
    assert findings(root, depends=[*SYSTEM, "cuda-cudart"]) == []
    linking(root, "libcudart.so.12")
    only(findings(root, depends=[*SYSTEM, "cuda-cudart"]), "sonames", "does not lead to the prefix's lib")


def test_a_library_opened_with_dlopen_must_be_a_dependency(root):
    shared_library(root / "lib/x/xla_cuda_plugin.so", TO_LIB, source='const char *looked_up = "cufftGetVersion";')
    only(findings(root), "sonames", "opens libcufft.so, and libcufft is not a dependency")
    assert findings(root, depends=[*SYSTEM, "libcufft >=11"]) == []


def test_nothing_may_need_or_install_a_dev_package(root):
    only(findings(root, depends=["libcublas-dev"]), "build-only", "libcublas-dev")
    linking(root, "libcublas.so", TO_LIB)
    only(findings(root, depends=[*SYSTEM, "libcublas"]), "sonames", "only a -dev package")


def test_a_shared_protobuf(root):
    linking(root, "libprotobuf.so.31", TO_LIB)
    only(findings(root, depends=[*SYSTEM, "libprotobuf"]), "sonames", "shared abseil, gRPC or protobuf")


def test_rocm_is_external_for_the_rocm_packages_alone(root):
    linking(root, "libamdhip64.so.7", "-Wl,--disable-new-dtags,-rpath,$ORIGIN/..:/opt/rocm/lib")
    assert findings(root, name="jax-rocm7-pjrt") == []
    assert {found.partition(":")[0] for found in findings(root, name="jax-cuda12-pjrt")} == {"rpath", "sonames"}


@pytest.mark.parametrize(
    ("soname", "version", "low", "enough"),
    [
        ("libm.so.6", "GLIBC_2.38", "__glibc >=2.27,<3.0.a0", "__glibc >=2.38"),
        ("libstdc++.so.6", "GLIBCXX_3.4.32", "libstdcxx >=12", "libstdcxx >=13"),
    ],
)
def test_symbol_versions_above_the_declared_floor(root, tmp_path, soname, version, low, enough):
    (tmp_path / "map").write_text(f"{version} {{ global: newer; }};")
    other = shared_library(tmp_path / soname, f"-Wl,--version-script={tmp_path}/map", source="void newer(void) {}")
    shared_library(root / "lib/x/a.so", other, TO_LIB, "-nostdlib", source="void newer(); void f() { newer(); }")
    only(findings(root, depends=[low]), "symbol-versions", f"needs {enough}")
    assert findings(root, depends=[enough]) == []


def test_a_binary_for_another_platform(root):
    shared_library(root / "lib/x/a.so")
    for subdir in ("linux-aarch64", "osx-arm64", "win-64"):
        only(findings(root, subdir=subdir), "architecture", "elf for x86_64")


def test_a_macos_binary_above_the_declared_floor(root):
    header = struct.pack("<8I", 0xFEEDFACF, 0x0100000C, 0, 6, 1, 24, 0, 0)
    files = {"lib/a.dylib": header + struct.pack("<6I", 0x32, 24, 1, 14 << 16, 0, 0)}
    only(findings(root, subdir="osx-arm64", depends=["__osx >=11.0"], files=files), "symbol-versions", ">=14.0")
    assert findings(root, subdir="osx-arm64", depends=["__osx >=14.0"]) == []


def test_pins_against_the_wheels_metadata(root):
    metadata = 'Requires-Dist: numpy>=2.2\nRequires-Dist: nvidia-cudnn-cu12<10,>=9.8; extra == "with-cuda"\n'
    files = {f"{INFO}/METADATA": metadata, f"{INFO}/INSTALLER": "conda\n"}
    assert findings(root, files=files, depends=["numpy >=2.2", "libcudnn >=9.10.2,<10"]) == []
    only(findings(root, depends=["numpy >=1.26", "libcudnn >=9.10"]), "pins", "allows an older numpy")
    only(findings(root, depends=["numpy >=2.2"]), "pins", "libcudnn is not a dependency")


@pytest.mark.parametrize(
    ("specs", "older"),
    [
        (["numpy>=2.2"], False),
        (["numpy 2.2.*"], False),
        (["numpy >=2.2.0,<3.0a0 py312*"], False),
        (["numpy >=1.26", "numpy >=2.3"], False),
        (["numpy[version='>=2.10']"], False),
        (["numpy"], True),
        (["numpy <3"], True),
        (["numpy 2.*"], True),
        (["numpy >=2.3|1.26.*"], True),
        (["numpy >1.9,<2|>=2.2"], True),
    ],
)
def test_every_form_of_spec_is_read(specs, older):
    assert admits_older(specs, "2.2") == older


def test_a_pin_below_the_cudnn_that_was_built_against(root):
    files = {"share/jaxlib-core/build.json": json.dumps({"built_against": {"libcudnn": "9.20.0"}})}
    only(findings(root, files=files, depends=["libcudnn >=9.12.0.46,<10"]), "pins", "built against libcudnn 9.20.0")
    assert findings(root, depends=["libcudnn >=9.20.0.48,<10"]) == []


def test_a_cuda_build_with_no_plugin(root):
    only(findings(root, name="jaxlib", build="cuda129_py312_0"), "plugin", "falls back to the CPU")
    assert findings(root, name="jaxlib", build="cuda129_py312_0", depends=["jax-cuda12-plugin 1.0"]) == []


@pytest.mark.parametrize(
    ("files", "rule", "text"),
    [
        ({f"{INFO}/INSTALLER": "pip\n"}, "dist-info", "does not say conda"),
        ({f"{INFO}/direct_url.json": "{}"}, "dist-info", "where it was built"),
        ({"bin/tool": "#!/b/conda-bld/x/python"}, "build-path", "bin/tool"),
        ({"a/__pycache__/b.cpython-312.pyc": b"\xcb\r\r\n/b/conda-bld/x/b.py"}, "build-path", "b.cpython-312.pyc"),
        ({"info/licenses/LICENSE": ""}, "licence", "no licence"),
    ],
)
def test_what_a_careless_install_leaves(root, files, rule, text):
    assert findings(root, files={f"{INFO}/METADATA": "Name: x\n", f"{INFO}/INSTALLER": "conda\n"}) == []
    only(findings(root, files=files), rule, text)


def test_a_second_record(root):
    folders = (INFO, INFO.replace("plugin", "pjrt"))
    files = {f"{folder}/{name}": "conda" for folder in folders for name in ("METADATA", "INSTALLER")}
    assert findings(root, files={**files, f"{INFO}/RECORD": ""}) == []
    only(findings(root, files={f"{folders[1]}/RECORD": ""}), "dist-info", "`conda list`")


def test_the_command_reports_every_package(root, tmp_path):
    good = packed(unpacked(root), tmp_path)
    bad = packed(unpacked(root, name="jaxlib", build="cuda129_0"), tmp_path)
    cut = tmp_path / "cut.conda"
    cut.write_bytes(good.read_bytes()[:-60])
    assert feedstock("audit", good).stdout == f"{good.name}: ok\n"
    done = feedstock("audit", "--json", cut, bad, good, status=1)
    reports = json.loads(done.stdout)["packages"]
    assert [report["ok"] for report in reports] == [False, False, True]
    assert "truncated or is not a conda package" in reports[0]["error"]
    assert reports[1]["findings"][0]["rule"] == "plugin"
    assert "not a conda package" in feedstock("audit", __file__, status=2).stderr


def test_damage_anywhere_in_an_archive_gives_a_message(root, tmp_path):
    shared_library(root / "lib/x/a.so")
    package = packed(unpacked(root), tmp_path)
    whole = package.read_bytes()

    @given(st.integers(0, len(whole) - 1), st.binary(min_size=1, max_size=8))
    def check(offset, junk):
        package.write_bytes(whole[:offset] + junk + whole[offset + len(junk) :])
        try:
            archives.audit_archive(package)
        except FeedstockError as error:
            assert package.name in str(error)

    check()


def test_a_damaged_library_gives_a_message(root):
    with pytest.raises(FeedstockError, match=r"a\.so is a damaged binary"):
        findings(root, files={"lib/a.so": b"\x7fELF\x02\x01"})


def tarball(path, **attributes):
    member = tarfile.TarInfo()
    for name, value in attributes.items():
        setattr(member, name, value)
    with tarfile.open(path, "w:bz2") as tar:
        tar.fileobj.write(member.tobuf())
    return path


def test_an_archive_cannot_write_outside_its_folder(tmp_path):
    escape = tmp_path / "escaped"
    for attributes in ({"name": f"../../../../../../..{escape}"}, {"name": "a", "type": b"2", "linkname": str(escape)}):
        with pytest.raises(FeedstockError, match="outside its own folder"):
            archives.audit_archive(tarball(tmp_path / "x-1-0.tar.bz2", **attributes))
    assert not escape.exists()


def test_oversized_archives_are_refused_unread(tmp_path):
    with pytest.raises(FeedstockError, match="unpacks to more than the limit"):
        archives.audit_archive(tarball(tmp_path / "x-1-0.tar.bz2", name="big", size=17 << 30))
    with (tmp_path / "y-1-0.conda").open("wb") as sparse:
        sparse.truncate(5 << 30)
    with pytest.raises(FeedstockError, match="over the limit of 4 GiB"):
        archives.audit_archive(tmp_path / "y-1-0.conda")


def test_our_packages_pass(channel):
    assert json.loads(feedstock("audit", "--json", *channel.glob("*/*.conda")).stdout)["ok"]


@pytest.mark.sweep
def test_it_reads_conda_forges_jaxlib(tmp_path):
    (record,) = (r for r in conda_forge.solve(["jaxlib ==0.10.2 cpu_py312*"]) if r.name.normalized == "jaxlib")
    package = tmp_path / Path(record.url).name
    package.write_bytes(requests.get(record.url, timeout=600).content)
    (report,) = json.loads(feedstock("audit", "--json", package, status=1).stdout)["packages"]
    assert report["error"] is None
    assert any("shared abseil" in finding["message"] for finding in report["findings"])


def test_a_package_that_a_browser_saved_under_another_name(root, tmp_path):
    saved = packed(unpacked(root), tmp_path).rename(tmp_path / "jaxlib-core-1.0-py312_0 (1).conda")
    assert json.loads(feedstock("audit", "--json", saved).stdout)["ok"]
