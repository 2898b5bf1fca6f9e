"""Real environments with no activation: on messy machines, and broken on purpose to show the recipe's checks fail."""

import json
import os
from pathlib import Path

import pytest

from current import LOCK, PYTHON, SITE
from jaxlib_recipe import RECIPE
from jaxlib_recipe.backends import catalog
from mock_driver import mock_driver
from support import conda, edit, hidden, in_environment, install, installed, shared_library

LIBDEVICE = "nvvm/libdevice/libdevice.10.bc"


@pytest.fixture(scope="module")
def helpers(tmp_path_factory, channel):
    """A PYTHONPATH with the recipe's checks and what they need, which stays outside the environment under test."""
    specs = (f"python {PYTHON}.*", "packaging", "pyelftools", "pyyaml", "py-rattler")
    prefix = install(tmp_path_factory.mktemp("helpers") / "env", channel, *specs)
    return f"{RECIPE}:{prefix / SITE}"


@pytest.fixture(scope="module")
def check(tmp_path_factory, helpers):
    """Runs one step of the recipe's test."""
    scratch = tmp_path_factory.mktemp("kernels")

    def step(prefix, backend, name, *, flags="", path=(), **options):
        variables = {"PYTHONPATH": ":".join(map(str, [*path, helpers]))}
        variables["XLA_FLAGS"] = f"{flags} --xla_gpu_kernel_cache_file={scratch}/kernels".strip()
        return in_environment(
            prefix, "python", "-B", "-m", "jaxlib_recipe.checks", backend, name, **variables | options
        )

    return step


@pytest.fixture
def other_cuda(tmp_path):
    """A CUDA whose every part fails if it is used."""
    root = tmp_path / "cuda"
    for soname in [*catalog().backends["cuda12"].sonames, "libcudnn_cnn.so.9", "libcudnn_heuristic.so.9"]:
        trap = "#include <stdlib.h>\n__attribute__((constructor)) static void trap(void) { abort(); }"
        shared_library(root / "lib" / soname.replace("*", "adv"), source=trap)
    for name, content in {
        "bin/ptxas": "#!/bin/sh\nexit 1\n",
        "bin/nvlink": "#!/bin/sh\nexit 1\n",
        LIBDEVICE: "x",
    }.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content)
        (root / name).chmod(0o755)
    return root


def test_environments_hold_no_build_packages_and_pip_finds_no_fault(cpu_env, cuda12_env, cuda13_env, rocm_env):
    for prefix in (cpu_env, cuda12_env, cuda13_env, rocm_env):
        assert not [name for name in installed(prefix) if "-dev" in name or name.startswith(("gcc", "cuda-nvcc-impl"))]
        in_environment(prefix, "pip", "check")
        assert "pypi_0" not in conda("list", "-p", prefix).stdout


def test_another_cuda_on_the_machine_changes_nothing(cuda12_env, check, other_cuda, monkeypatch):
    messy = {"LD_LIBRARY_PATH": other_cuda / "lib", "PATH": f"{other_cuda}/bin:{os.defpath}", "CUDA_HOME": other_cuda}
    (other_cuda / "cuda_sdk_lib").symlink_to(other_cuda)  # XLA's default, relative to the working folder
    monkeypatch.chdir(other_cuda)
    check(cuda12_env, "cuda12", "cuda.libraries", **messy)
    check(cuda12_env, "cuda12", "cuda.compiles", **messy)

    init = cuda12_env / SITE / "jax_cuda12_plugin/__init__.py"
    edit(init, "\n_prepare()", "\n# _prepare()")
    try:
        assert check(cuda12_env, "cuda12", "cuda.libraries", status=None, **messy).returncode != 0
        assert "JAX hands XLA the CUDA in" in check(cuda12_env, "cuda12", "cuda.compiles", status=1, **messy).said
    finally:
        edit(init, "\n# _prepare()", "\n_prepare()")


def test_the_users_own_cuda_root_or_flag_still_wins(cuda12_env, helpers, other_cuda, tmp_path):
    code = (
        "from jaxlib_recipe.checks import deviceless as d; from jaxlib_doctor.deviceless import elementwise;"
        "d.kernels(elementwise, 'cuda', 'cuda_compute_capability { major: 8 }', 32)"
    )
    cache = f"--xla_gpu_kernel_cache_file={tmp_path}/kernels"

    def compiles(**variables):
        variables = {"PYTHONPATH": helpers, "XLA_FLAGS": cache, **variables}
        return in_environment(cuda12_env, "python", "-B", "-c", code, status=None, **variables)

    assert compiles().returncode == 0
    for choice in ({"CUDA_ROOT": other_cuda}, {"XLA_FLAGS": f"--xla_gpu_cuda_data_dir={other_cuda} {cache}"}):
        done = compiles(**choice)
        assert done.returncode != 0
        assert str(other_cuda) in done.said


@pytest.mark.parametrize(
    ("file", "step", "message"),
    [
        (f"{SITE}/jax_plugins", "cuda.libraries", "did not discover the CUDA plugin"),
        ("lib/libnccl.so.2", "cuda.libraries", "libnccl.so.2 is opened with dlopen"),
        ("bin/ptxas", "cuda.compiles", "bin/ptxas is not in the environment"),
        (LIBDEVICE, "cuda.compiles", "libdevice.10.bc is not in the environment"),
    ],
)
def test_the_recipes_check_notices_a_missing_part(cuda13_env, check, file, step, message):
    with hidden(cuda13_env / file):
        assert message in check(cuda13_env, "cuda13", step, status=1).said


def test_the_recipes_check_notices_a_library_from_outside(cuda12_env, check, tmp_path):
    outside = tmp_path / "libcufft.so.11"
    outside.hardlink_to((cuda12_env / "lib/libcufft.so.11").resolve())
    said = check(cuda12_env, "cuda12", "cuda.libraries", status=1, LD_PRELOAD=outside).said
    assert "loaded from outside the environment" in said


def test_the_recipes_check_notices_a_cudnn_pin_that_is_too_low(cuda13_env, check):
    (record,) = cuda13_env.glob("conda-meta/jax-cuda13-pjrt-*.json")
    before = record.read_text()
    record.write_text(json.dumps({**json.loads(before), "depends": ["libcudnn >=9.1"]}))
    try:
        assert "built against cuDNN 9" in check(cuda13_env, "cuda13", "cuda.libraries", status=1).said
    finally:
        record.write_text(before)


def test_the_recipes_check_notices_wrong_values(cpu_env, check, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import jax.numpy as jnp; jnp.tanh = jnp.sin")
    assert "jit gives the wrong values" in check(cpu_env, "cpu", "computing.on_cpu", path=[tmp_path], status=1).said
    assert "the backend is cpu" in check(cpu_env, "cpu", "computing.on_gpu", status=1).said


def test_the_on_gpu_check_runs_exactly_where_the_machine_suits_the_build(cuda13_env, helpers, tmp_path):
    code = "from jaxlib_recipe.checks.environment import gpu_obstacle as o; print(getattr(o(), 'name', 'none'))"
    for driver, capability, obstacle in (("13.0", 90, "none"), ("12.9", 90, "driver"), ("13.0", 70, "gpu")):
        variables = {"PYTHONPATH": helpers, **mock_driver(tmp_path, driver, capability)}
        assert in_environment(cuda13_env, "python", "-B", "-c", code, **variables).stdout.strip() == obstacle


FALLS_BACK = "import jax; print(jax.default_backend(), jax.numpy.arange(4).sum())"
no_gpu = pytest.mark.skipif(Path("/dev/nvidiactl").exists() or Path("/dev/kfd").exists(), reason="there is a GPU")


@no_gpu
def test_on_a_login_node_gpu_builds_say_one_line_and_use_the_cpu(cuda12_env, cuda13_env, rocm_env, check, tmp_path):
    check(rocm_env, "rocm7", "rocm.write_mock", MOCK_ROCM=tmp_path)
    for prefix, machine, line in (
        (cuda12_env, {}, "there is no NVIDIA driver"),
        (cuda13_env, {}, "there is no NVIDIA driver"),
        (cuda13_env, mock_driver(tmp_path, "13.2"), "the NVIDIA driver offers no GPU"),
        (cuda13_env, {"JAX_PLATFORMS": "cpu"}, ""),
        (rocm_env, {"ROCM_PATH": tmp_path}, "there is no AMD GPU"),
    ):
        done = in_environment(prefix, "python", "-c", FALLS_BACK, **{"JAX_PLATFORMS": "", **machine})
        assert done.stdout == "cpu 6\n"
        assert line in done.stderr
        assert len(done.stderr.splitlines()) == bool(line)
    done = in_environment(rocm_env, "python", "-c", FALLS_BACK, JAX_PLATFORMS="")  # with no ROCm either
    assert done.stdout == "cpu 6\n"
    assert len(done.stderr.splitlines()) <= 1


def test_with_a_gpu_upstreams_version_checks_still_run(cuda12_env, tmp_path):
    code = "import jax, jax_cuda12_plugin._versions as v; v.cudnn_get_version = lambda: 1; jax.devices()"
    machine = {"JAX_PLATFORMS": "", **mock_driver(tmp_path, "12.9", 90)}
    done = in_environment(cuda12_env, "python", "-c", code, status=None, **machine)
    assert "Outdated cuDNN installation" in done.stderr


@no_gpu
@pytest.mark.sweep
@pytest.mark.parametrize("backend", ["cuda12", "cuda13"])
@pytest.mark.parametrize("end", ["oldest", "newest"])
def test_the_oldest_and_the_newest_toolkit_load_and_compile(channel, check, tmp_path, backend, end):
    toolkit = LOCK.toolkits[backend]
    floors = {
        "cuda-version": f"{toolkit.oldest.cuda}.*",
        **toolkit.oldest.pins,
        "libcudnn": min(toolkit.cudnn.values()),
    }
    specs = [f"{name} {version}" for name, version in floors.items()] if end == "oldest" else []
    prefix = install(tmp_path / "env", channel, f"python {PYTHON}.*", "jax", f"jaxlib-{backend}", *specs)
    version = installed(prefix)["cuda-version"]["version"]
    assert (version == toolkit.oldest.cuda) == (end == "oldest")
    for step in ("cuda.libraries", "cuda.compiles"):
        print(version, check(prefix, backend, step).stdout)
    done = in_environment(prefix, "python", "-c", FALLS_BACK, JAX_PLATFORMS="")
    assert (done.stdout, len(done.stderr.splitlines())) == ("cpu 6\n", 1)


@pytest.mark.sweep
def test_mosaic_gpu_finds_nvdisasm_and_nvshmem_once_they_are_installed(channel, tmp_path):
    specs = ("jax", "jaxlib-cuda12", "absl-py", "cuda-nvdisasm", "libnvshmem3")
    prefix = install(tmp_path / "env", channel, f"python {PYTHON}.*", *specs)
    flags = "--xla_dump_hlo_module_re=--xla_gpu_experimental_enable_nvshmem"

    def said():
        script = Path(__file__).with_name("mosaic_kernel.py")
        return in_environment(prefix, "python", script, MOSAIC_GPU_DUMP_SASS=1, XLA_FLAGS=flags).stdout

    assert ("EXIT" in (output := said()), "NVSHMEM: True" in output) == (True, True)
    with hidden(prefix / "bin/nvdisasm", prefix / "lib/libnvshmem_device.bc"):
        assert ("EXIT" in (output := said()), "NVSHMEM: True" in output) == (False, False)


def test_rocm_is_found_in_the_environment_or_where_the_user_says(rocm_env, check, tmp_path):
    assert "did not discover the ROCm plugin" in check(rocm_env, "rocm7", "rocm.compiles", status=1).said
    check(rocm_env, "rocm7", "rocm.write_mock", MOCK_ROCM=tmp_path)
    check(rocm_env, "rocm7", "rocm.compiles", ROCM_PATH=tmp_path)
    links = [rocm_env / "lib" / path.name for path in tmp_path.glob("lib/*.so*")]
    try:
        for link in links:
            link.symlink_to(tmp_path / "lib" / link.name)
        check(rocm_env, "rocm7", "rocm.compiles")
    finally:
        for link in links:
            link.unlink()
