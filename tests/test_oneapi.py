"""The oneAPI build, for real. oneMKL is a mock but in the sweep, and the kernel's files always are."""

import zipfile

import pytest

import solvers
import support
from current import PYTHON, SITE
from jaxlib_feedstock.benchmark import cache_with_only_downloads
from jaxlib_feedstock.selection import select
from jaxlib_recipe import RECIPE, fetch
from jaxlib_recipe.requirements import required
from patient import failing, made_by, pci_device
from support import in_environment

(ROW,) = select(["oneapi"], platform="linux-64")
STARTS = "import jax; print(jax.default_backend(), jax.numpy.arange(4).sum())"
ARC = pci_device("0x8086", "0x56a0", "0x030000")


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("oneapi")
    cache = cache_with_only_downloads(folder / "cache")
    done = support.feedstock(
        "build", "oneapi", "--python", PYTHON, "--output", folder / "channel", JAXLIB_FEEDSTOCK_CACHE=cache
    )
    assert "Audit: passed. Recipe tests: passed" in done.stdout
    assert "compiled to SPIR-V" in next(cache.glob("stages/*/logs/test*-oneapi_*")).read_text()
    return folder / "channel"


@pytest.fixture(scope="module")
def env(served, tmp_path_factory):
    specs = (f"python {PYTHON}.*", "jax", "pip", "jaxlib-oneapi", "pyelftools", "pyyaml", "packaging")
    return support.install(tmp_path_factory.mktemp("env") / "env", served, *specs)


def check(env, step, **variables):
    return in_environment(env, "python", "-Bm", "jaxlib_recipe.checks", "oneapi", step, PYTHONPATH=RECIPE, **variables)


@pytest.mark.parametrize(
    "solver", ["mamba", *(pytest.param(one, marks=pytest.mark.sweep) for one in ("conda", "pixi"))]
)
def test_it_is_taken_only_when_asked_for(served, solver):
    for specs, backend in (
        (["jax"], "cpu"),
        ([f"jax={ROW.lock.version}"], "cpu"),
        (["jax", "jaxlib-oneapi"], "oneapi"),
        (["jax", "jaxlib=*=oneapi*"], "oneapi"),
    ):
        assert solvers.solved(solver, served, [f"python={PYTHON}", *specs])["jaxlib"][1].startswith(f"{backend}_")


def test_with_no_onemkl_or_no_gpu_it_says_why_and_uses_the_cpu(env, tmp_path):
    assert "did not discover" in check(env, "oneapi.loads", status=1).said
    support.mock_libraries(env, "oneapi", tmp_path)
    for variables, why in (({}, "libmkl_"), ({"LD_LIBRARY_PATH": tmp_path}, "there is no Intel GPU")):
        done = in_environment(env, "python", "-c", STARTS, JAX_PLATFORMS="", **variables)
        assert (done.stdout, why in done.stderr, "Traceback" in done.stderr) == ("cpu 6\n", True, False)
    init = (env / SITE / "jax_plugins/xla_oneapi/__init__.py").resolve()
    support.edit(init, "\n_adapt(", "\n# _adapt(")
    try:
        check(env, "oneapi.falls_back", status=1, JAX_PLATFORMS="", LD_LIBRARY_PATH=tmp_path)
    finally:
        support.edit(init, "\n# _adapt(", "\n_adapt(")


def test_the_doctor_knows_it(env, shell_in, tmp_path):
    shell = shell_in(env)
    assert failing(shell.doctor("--no-device")) == {"oneapi-libraries"}
    support.mock_libraries(env, "oneapi", tmp_path / "mkl")
    shell.export(LD_LIBRARY_PATH=tmp_path / "mkl", JAX_PLATFORMS="")
    for files, said in (
        ({"dev/null": ""}, "no Intel GPU"),
        (ARC, "may not open"),
        ({"dev/dri/renderD128": ""}, "driver"),
    ):
        shell.on_machine(files)
        checks = shell.doctor()
        assert (failing(checks), said in checks["oneapi-device"]["detail"]) == ({"oneapi-device"}, True)
    shell.on_machine({"usr/lib/x86_64-linux-gnu/libze_intel_gpu.so.1": ""})
    assert failing(shell.doctor()) == {"computation"}


@pytest.mark.sweep
def test_the_doctor_offers_it_for_a_discrete_gpu_alone(served, tmp_path):
    shell = made_by("mamba", tmp_path, served)
    shell.on_machine(pci_device("0x8086", "0x9a49", "0x030000"))
    assert shell.doctor()["variant"]["status"] == "ok"
    shell.on_machine(ARC)
    shell.cured("variant", status="warn", then=["visibility", "oneapi-device", "oneapi-libraries"])
    assert support.installed(shell.prefix)["jaxlib"]["build"].startswith("oneapi_")
    shell.close()


@pytest.mark.sweep
def test_it_loads_against_intels_own_wheels_and_compiles_with_no_device(env, tmp_path):
    wheel = fetch.fetch(ROW.lock.wheel(ROW.backend.plugin, "linux-64", PYTHON))
    with zipfile.ZipFile(wheel) as archive:
        metadata = archive.read(next(name for name in archive.namelist() if name.endswith("/METADATA")))
    pins = [f"{name}{wanted}" for name, wanted in required(metadata, "with-oneapi").items() if "mkl" in name]
    support.run(env / "bin/pip", "install", "--no-deps", "--no-cache-dir", "--prefix", tmp_path, *pins)
    real = {"LD_LIBRARY_PATH": tmp_path / "lib"}
    check(env, "oneapi.loads", **real)
    check(env, "oneapi.falls_back", JAX_PLATFORMS="", **real)
    in_environment(env, "jaxlib-doctor", "--no-device", **real)
    said = check(env, "oneapi.compiles", XLA_FLAGS=f"--xla_gpu_kernel_cache_file={tmp_path}/kernels", **real).stdout
    assert "compiled to SPIR-V" in said
