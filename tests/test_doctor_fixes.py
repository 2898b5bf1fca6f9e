"""The fixes that call conda, mamba or pixi, each run as it is printed on an environment that the tool made."""

import shutil

import pytest

import support
from current import PYTHON, RELEASE, ROCM_RELEASE, SITE
from jaxlib_feedstock.bumping import ecosystem
from jaxlib_feedstock.toolenvs import conda_forge
from mock_driver import mock_driver
from patient import amd_machine, failing, made_by
from support import installed

TOOLS = ("conda", *(pytest.param(tool, marks=pytest.mark.sweep) for tool in ("mamba", "pixi")))


@pytest.fixture(params=TOOLS)
def tool(request):
    return request.param


@pytest.fixture
def new(tool, tmp_path, channel):
    shells = []

    def make(*specs, channel=channel, **options):
        shells.append(made_by(tool, tmp_path, channel, *specs, **options))
        return shells[-1]

    yield make
    for shell in shells:
        shell.close()


def backend(shell):
    records = installed(shell.prefix)
    assert "_wheel_" in records["jaxlib"]["build"], "conda-forge's jaxlib has replaced ours"
    return records["jaxlib"]["build"].partition("_")[0]


def test_a_lost_package_and_a_change_of_backend_past_a_selector(new, tool, tmp_path):
    shell = new("jaxlib-cpu")
    shutil.rmtree(shell.prefix / SITE / "scipy")
    found = shell.cured("dependencies")
    assert found["detail"].startswith("scipy has lost")
    assert found["fix"].startswith(tool)

    shell.on_machine(amd_machine(90012, 110000))
    shell(shell.doctor()["variant"]["fix"])
    assert backend(shell) == "rocm7"
    support.mock_libraries(shell.prefix, "rocm7", tmp_path / "rocm/lib")
    shell(f"export ROCM_PATH={tmp_path}/rocm; unset JAX_PLATFORMS")
    assert failing(shell.doctor()) == {"computation"}  # the GPU is a mock

    shutil.rmtree(shell.machine)
    shell.on_machine(amd_machine(90012))
    assert "does not support gfx90c" in shell.cured("gpu")["detail"]
    assert backend(shell) == "cpu"


@pytest.mark.sweep
def test_what_pip_and_force_leave_behind(new, tool):
    shell = new("pip")
    shell("pip install --no-deps jax==0.7.2 jaxlib==0.7.2")
    shell.cured("pip")
    shell("pip install --no-deps numpy==1.26.4")
    assert "numpy 1.26.4" in shell.cured("dependencies")["detail"]
    shell("pip uninstall -y jaxlib")
    shell.cured("versions")
    shell("pip uninstall -y ml_dtypes")
    shell.cured("dependencies")
    next(shell.prefix.glob("lib/libopenblas*.so")).resolve().unlink()
    assert "libopenblas has lost" in shell.cured("computation")["detail"]
    (library := shell.prefix / SITE / "jaxlib/_jax.so").unlink()
    library.write_text("cut short by a full disk")
    assert shell.cured("computation")["fix"].endswith(" jaxlib-core")
    assert (backend(shell), installed(shell.prefix)["jax"]["version"]) == ("cpu", RELEASE)


@pytest.mark.sweep
@pytest.mark.parametrize("tool", ["conda"])
def test_what_a_solver_leaves_behind_when_it_is_overruled(new, channel):
    shell = new()
    conda = f"conda install -y -p '{shell.prefix}'"
    shell(f"conda remove -y -p '{shell.prefix}' --force scipy")
    shell.cured("dependencies")
    shell(f"{conda} {next(channel.glob(f'noarch/jax-{ROCM_RELEASE}-*.conda'))}")
    shell.cured("versions")
    shell(f"conda remove -y -p '{shell.prefix}' --force jax jaxlib jaxlib-core && {conda} 'jax<0.11'")
    assert "conda-forge's" in shell.cured("versions")["detail"]
    assert backend(shell) == "cpu"


@pytest.mark.sweep
def test_a_flax_that_is_too_old(new, tool):
    shell = new()
    if tool == "pixi":
        shell("pixi add --pypi flax==0.12.6")
    else:  # as from a hosted channel, whose index takes no patches
        shell(f"{tool} install -y -p '{shell.prefix}' -c conda-forge --no-deps flax=0.12.6")
        assert installed(shell.prefix)["jax"]["version"] == RELEASE
    assert "flax 0.12.6" in shell.cured("known-breaks")["detail"]
    assert ecosystem.fault(shell.prefix, "flax") == ""
    assert installed(shell.prefix)["jax"]["version"] == RELEASE


@pytest.mark.sweep
@pytest.mark.parametrize("tool", ["pixi"])
def test_a_pixi_environment_with_a_feature_of_its_own(new, shell_in, tmp_path):
    new()(
        "pixi add --no-install --feature amd 'jax>0' jaxlib-rocm && pixi remove jax"
        " && pixi workspace environment add gpu --feature amd && pixi install -e gpu"
    )
    shell = shell_in(tmp_path / ".pixi/envs/gpu")
    shell("cd /; unset JAX_PLATFORMS")
    shell.on_machine(amd_machine(90012))
    assert "--feature amd" in shell.cured("gpu")["fix"]
    assert "jaxlib" not in installed(tmp_path / ".pixi/envs/default")


@pytest.mark.sweep
def test_cuda(new, tool, tmp_path):
    def on(driver, capability):
        """mamba and pixi do not ask the mock."""
        shell.export(JAX_PLATFORMS="", CONDA_OVERRIDE_CUDA=driver, **mock_driver(tmp_path, driver, capability))

    shell = new("jaxlib-cpu")
    on("13.2", 90)
    shell.cured("variant", then=["computation"])
    assert backend(shell).startswith("cuda13")
    on("12.9", 90)
    shell.cured("driver", then=["computation"])
    assert backend(shell).startswith("cuda12")

    shell("unset CONDA_OVERRIDE_CUDA LD_LIBRARY_PATH")  # a login node
    (shell.prefix / "bin/ptxas").unlink()
    shell.cured("tools", "--no-device")
    (shell.prefix / "lib/libnccl.so.2").resolve().unlink()
    shell.cured("libraries", "--no-device")
    assert backend(shell).startswith("cuda12")

    on("13.2", 100)
    assert "corrupt" in shell.cured("known-faults", status="warn", then=["computation"])["detail"]
    on("13.2", 70)
    shell.cured("gpu", then=["computation"])
    on("12.6", 87)
    shell.cured("gpu")
    assert backend(shell) == "cpu"


@pytest.mark.sweep
@pytest.mark.parametrize("tool", ["conda"])
@pytest.mark.parametrize(
    ("toolkit", "driver", "capability", "status"), [("12.6", "12.9", 120, "fail"), ("13.0", "13.2", 100, "warn")]
)
def test_a_toolkit_that_is_too_old_for_the_gpu(new, tmp_path, toolkit, driver, capability, status):
    shell = new(f"cuda-version={toolkit}", driver=driver)
    shell.export(JAX_PLATFORMS="", **mock_driver(tmp_path, driver, capability))
    shell.cured("known-faults", status=status, then=["computation"])


@pytest.mark.sweep
@pytest.mark.parametrize("tool", ["conda"])
def test_the_release_and_the_build_that_fit_an_installed_rocm(new, channel, tmp_path):
    served = shutil.copytree(channel, tmp_path / "channel")
    support.feedstock("build", "rocm7", "--release=0.11.2", f"--python={PYTHON}", "--no-test", "--output", served)
    shell = new("jaxlib-rocm", channel=served)
    for version, name in (("7.2.0", "rocm7"), ("10.0.0", "rocm10")):
        (rocm := tmp_path / version / ".info").mkdir(parents=True)
        (rocm / "version").write_text(version)
        shell.export(ROCM_PATH=rocm.parent)
        shell(shell.doctor("--no-device")["rocm-version"]["fix"])
        support.mock_libraries(shell.prefix, name, rocm.parent / "lib")
        assert version != "7.2.0" or not list(rocm.parent.glob("lib/*sysdeps*"))
        assert (backend(shell), failing(shell.doctor("--no-device"))) == (name, set())


@pytest.mark.sweep
@pytest.mark.parametrize("tool", ["conda"])
def test_cuda_packages_that_were_forced_out_or_in(new, tmp_path):
    shell = new("jaxlib-cuda12", driver="12.9")
    shell(f"CONDA_OVERRIDE_CUDA=12.9 conda remove -y -p {shell.prefix} --force nccl")
    shell.cured("libraries", "--no-device")
    (newer,) = (one for one in conda_forge.solve(["libcudnn 9.12.*"]) if one.name.normalized == "libcudnn")
    shell(f"conda install -y -p {shell.prefix} {newer.url}")
    shell.export(JAX_PLATFORMS="", **mock_driver(tmp_path, "12.9", 70))
    assert "before Turing" in shell.cured("known-faults", then=["computation"])["detail"]


@pytest.mark.sweep
@pytest.mark.parametrize("tool", ["pixi"])
def test_a_plugin_that_pixi_took_from_pypi(new):
    shell = new()
    shell(f"pixi add --pypi jax-cuda13-pjrt=={RELEASE}")
    assert "pixi remove" in shell.cured("pip")["fix"]
