"""A vendor is one module and one entry of data."""

import json
import re
import shutil

import support
from current import LOCK, PYTHON, RELEASE, TAG
from jaxlib_doctor.vendors import cuda, rocm
from jaxlib_feedstock import ROOT
from jaxlib_feedstock.bumping.wheel_metadata import requirement
from jaxlib_feedstock.channels.archives import read_info
from jaxlib_recipe import RECIPE, fetch, pythons
from jaxlib_recipe.backends import catalog
from jaxlib_recipe.files import source_files
from mock_index import with_real_jax

ENTRY = {"vendor": "toy", "label": "toy", "selector": "jaxlib-toy", "selects": "toy_*", "priority": 500}
ENTRY |= {"rows": {"wheel": ["linux-64"]}, "runtime": "six"}


def test_a_toy_vendor_is_locked_built_and_tested(checkout, tmp_path):
    shutil.copyfile(ROOT / "tests/toy_vendor.py", checkout / "recipe/jaxlib_recipe/vendors/toy.py")
    support.cut_down(checkout, cpu={"rows": {"wheel": ["linux-64"]}}, toy=ENTRY)
    (index, cache), abi = with_real_jax(tmp_path), pythons.abi_tag(PYTHON)
    jax = fetch.fetch(LOCK.wheel("jax", "any", "any"))
    asked = next(iter(requirement(jax, "libtpu", "tpu"))).version.removesuffix(".*")
    driver = support.shared_library(tmp_path / "libtoydriver.so.1")
    library = support.shared_library(tmp_path / "toy.so", "-Wl,--no-as-needed", driver, "-nostdlib")
    files = {"libtoy/__init__.py": "GREETING = 'hello'", "libtoy/toy.so": library.read_bytes()}
    for version in (asked, "99.0"):
        index.wheel("libtoy", version, f"{abi}-{abi}-manylinux_2_31_x86_64", files=files)

    with support.serving(index.folder) as url:
        said = support.feedstock(
            "bump", RELEASE, f"--index-url={url}/simple", root=checkout, JAXLIB_FEEDSTOCK_CACHE=cache
        )
    assert f"linux-64 toy wheel: new -> {RELEASE}" in said.stdout
    assert len(list(checkout.glob(".ci_support/*toy*"))) == 1
    done = support.feedstock("build", "toy", "--python", PYTHON, root=checkout, JAXLIB_FEEDSTOCK_CACHE=cache)
    assert "Recipe tests: passed" in done.stdout

    def record(pattern):
        (package,) = checkout.glob(f"build_artifacts/linux-64/{pattern}")
        return json.loads(read_info(package, "index.json")["index.json"])

    jaxlib = record(f"jaxlib-{RELEASE}-toy_{TAG}_wheel_*")
    assert jaxlib["track_features"] == "jaxlib_toy"
    assert {"libtoy", "six"} <= {spec.split()[0] for spec in jaxlib["depends"]}
    assert "__glibc >=2.31,<3.0.a0" in record(f"libtoy-{asked}-*")["depends"]
    (log,) = cache.glob("stages/*/logs/test*-toy_*")
    assert "toy says hello" in log.read_text()
    assert not re.search(r"check: (cuda|rocm)", log.read_text())

    support.cut_down(checkout, toy={"rows": {"source": ["linux-64"]}})
    assert "the vendor toy has no Bazel rules" in support.feedstock("list", root=checkout, status=1).stderr


def test_only_a_vendors_module_asks_for_it_by_name():
    names = "|".join({backend.vendor for backend in catalog().backends.values()} - {"cpu"})
    files = [path for folder in (RECIPE, ROOT / "scripts") for path in source_files(folder)]
    code = [path for path in files if "vendors" not in path.parts and path.suffix in (".py", ".jinja", ".sh")]
    assert len(code) > 50
    assert not [path for path in [*code, RECIPE / "meta.yaml"] if re.search(rf"[\"']({names})[\"']", path.read_text())]


def test_the_doctor_knows_the_backends_that_it_may_suggest():
    for backend in catalog().backends.values():
        if backend.vendor == "cuda" and backend.major in cuda.OLDEST_GPU:
            assert cuda.OLDEST_GPU[backend.major] == int(backend.known_targets[0])
    assert all(map(rocm.TARGETS.fullmatch, catalog().backends["rocm7"].known_targets))
    assert {f"rocm{major}" for major in rocm.MAJORS} | {
        f"cuda{m}" for m in cuda.OLDEST_GPU
    } <= catalog().backends.keys()
