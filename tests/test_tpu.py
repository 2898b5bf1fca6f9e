"""The TPU build, on a mock of libtpu that has what JAX's cloud_tpu_init.py asks of it, and no compiler.

The sweep takes the real one, where the index serves it. Whatever could load a libtpu runs with no network.
"""

import json
import zipfile

import pytest

import support
from current import LOCK, PYTHON, RELEASE, SITE, TAG
from jaxlib_feedstock.bumping.wheel_metadata import requirement
from jaxlib_feedstock.channels import choices
from jaxlib_feedstock.channels.archives import read_info
from jaxlib_feedstock.toolenvs.conda_forge import Machine
from jaxlib_recipe import RECIPE, fetch, pythons
from jaxlib_recipe.vendors.tpu import DESCRIBED
from mock_index import with_real_jax
from patient import failing, made_by, pci_device

MOCK_INIT = "import os\ndef get_library_path(): return os.path.join(os.path.dirname(__file__), 'libtpu.so')\n"
V5E = pci_device("0x1ae0", "0x0063", "0xff0000")


def feedstock_with_tpu(folder):
    checkout = support.copy_of_feedstock(folder / "feedstock")
    support.cut_down(checkout, cpu={"rows": {"wheel": ["linux-64"]}}, tpu={})
    return checkout


@pytest.fixture(scope="module")
def mocked(tmp_path_factory):
    """The checkout, an environment, and the mock's wheel."""
    folder = tmp_path_factory.mktemp("tpu")
    checkout, abi = feedstock_with_tpu(folder), pythons.abi_tag(PYTHON)
    index, cache = with_real_jax(folder)
    jax = fetch.fetch(LOCK.wheel("jax", "any", "any"))
    asked = next(iter(requirement(jax, "libtpu", "tpu"))).version.removesuffix(".*")
    library = support.shared_library(folder / "libtpu.so", "-g", "-Wl,-rpath,$ORIGIN/../_solib_k8")
    files = {"libtpu/__init__.py": MOCK_INIT, "libtpu/libtpu.so": library.read_bytes(), "libtpu/LICENSE": "Mock terms"}
    for version in (asked, "99.0"):
        index.wheel("libtpu", version, f"{abi}-{abi}-manylinux_2_31_x86_64", files=files)
    options = {"root": checkout, "JAXLIB_FEEDSTOCK_CACHE": cache}
    for stale in checkout.glob("recipe/releases/*.yaml"):
        stale.unlink()
    with support.serving(index.folder, index.handler()) as url:
        index.faults += [("/libtpu/", 403)]
        said = support.feedstock("bump", RELEASE, "--check", f"--index-url={url}/simple", status=1, **options).stdout
        assert "held back: tpu: the index forbids libtpu" in said
        assert f"linux-64 cpu wheel: new -> {RELEASE}" in said
        support.feedstock("bump", RELEASE, f"--index-url={url}/simple", **options)
    done = support.feedstock("build", "tpu", "--python", PYTHON, "--no-test", **options)
    assert "Google Cloud's terms" in done.stdout
    specs = (f"python {PYTHON}.*", "jax", "jaxlib-tpu", "pyyaml", "packaging")
    env = support.install(folder / "env", checkout / "build_artifacts", *specs)
    return checkout, env, next(index.folder.glob(f"libtpu-{asked}-*"))


def check(env, step, status=0, **variables):
    command = support.without_network(env / "bin/python", "-Bm", "jaxlib_recipe.checks", "tpu", step)
    return support.run(
        *command, env={**support.NO_ACTIVATION, **DESCRIBED, "PYTHONPATH": str(RECIPE), **variables}, status=status
    )


def test_libtpu_is_the_one_that_jax_asks_for_untouched_and_under_its_terms(mocked):
    checkout, env, wheel = mocked
    with zipfile.ZipFile(wheel) as archive:
        assert (env / SITE / "libtpu/libtpu.so").read_bytes() == archive.read("libtpu/libtpu.so")
    (package,) = checkout.glob("build_artifacts/linux-64/libtpu-*")
    info = read_info(package, "index.json", "hash_input.json", "licenses/licenses/libtpu/LICENSE")
    assert package.name.split("-")[1] == wheel.name.split("-")[1]
    assert "Google-Cloud" in json.loads(info.pop("index.json"))["license"]
    assert json.loads(info.pop("hash_input.json"))["release"] == RELEASE  # one libtpu may serve two releases
    assert list(info.values()) == [b"Mock terms"]
    assert "requests" in support.installed(env)


def test_it_is_never_taken_built_or_uploaded_unasked(mocked):
    checkout, *_ = mocked
    for specs, backend in (((), "cpu"), ((f"jax =={RELEASE}",), "cpu"), (("jaxlib * tpu*",), "tpu")):
        choice = choices.of(checkout / "build_artifacts", Machine(), PYTHON, *specs)
        assert choice.build.startswith(f"{backend}_{TAG}_")
    assert " tpu " not in support.feedstock("build", "all", "--dry-run", root=checkout).stdout
    assert list(checkout.glob(".ci_support/*tpu*"))
    assert "backendtpu" not in (checkout / ".github/workflows/conda-build.yml").read_text()
    said = support.feedstock("upload", root=checkout, status=1, BINSTAR_TOKEN="unused").stderr
    assert "Nothing was uploaded. libtpu is not open source" in said


def test_the_recipes_checks_find_it_and_notice_that_it_is_a_mock(mocked):
    _, env, _ = mocked
    check(env, "tpu.falls_back", JAX_PLATFORMS="")
    assert "JAX takes libtpu from" in check(env, "tpu.falls_back", status=1, TPU_LIBRARY_PATH=__file__).said
    assert "GetPjrtApi" in check(env, "tpu.compiles", status=1).said
    # The sharded program itself is right, on four CPUs.
    on_cpus = check(env, "tpu.runs", status=1, XLA_FLAGS="--xla_force_host_platform_device_count=4")
    assert "the backend is cpu" in on_cpus.said


def test_the_doctor_knows_it_and_starts_no_tpu_that_would_ask_the_cloud(mocked, shell_in):
    _, env, _ = mocked
    shell = shell_in(env)
    shell.export(JAX_PLATFORMS="", TPU_LIBRARY_PATH=__file__)
    shell.cured("tpu-library", "--no-device", status="warn")
    shell.on_machine(V5E)
    assert failing(shell.doctor()) == {"tpu-device"}
    shell.on_machine({"dev/vfio/0": ""})
    checks = shell.doctor()
    assert (failing(checks), checks["computation"]["status"]) == (set(), "skip")
    assert "metadata service" in checks["computation"]["detail"]


@pytest.mark.sweep
def test_the_doctors_fix_for_a_tpu_with_the_cpu_build(mocked, tmp_path):
    shell = made_by("mamba", tmp_path, mocked[0] / "build_artifacts")
    shell.export(JAX_PLATFORMS="")
    shell.on_machine({**V5E, "dev/vfio/0": ""})
    assert "TPU (v5e)" in shell.cured("variant")["detail"]
    shell.close()


@pytest.mark.sweep
def test_the_real_libtpu(tmp_path, clean_cache):
    checkout = feedstock_with_tpu(tmp_path)
    if "the index forbids libtpu" in support.feedstock("bump", RELEASE, root=checkout).stdout:
        pytest.skip("this index forbids libtpu")
    done = support.feedstock("build", "tpu", "--python", PYTHON, root=checkout, JAXLIB_FEEDSTOCK_CACHE=clean_cache)
    assert "Recipe tests: passed" in done.stdout
