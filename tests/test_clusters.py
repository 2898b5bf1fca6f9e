"""Every command of docs/clusters.md, under strict priority."""

import re
import shutil

import pytest

import manual
import support
from current import PYTHON, RELEASE
from jaxlib_feedstock import ROOT
from jaxlib_feedstock.channels import archives
from jaxlib_feedstock.toolenvs import tools

pytestmark = pytest.mark.sweep
PAGE = "docs/clusters.md"


def section(heading, language="sh"):
    return [block.replace("python=3.12", f"python={PYTHON}") for block in manual.blocks(PAGE, heading, language)]


def typed(lines, channel, prefix, folder, *, active=False, **options):
    variables = {"CHANNEL": channel.as_uri(), "JAX_ENV": prefix, "CONDA_CHANNEL_PRIORITY": "strict"}
    return manual.in_shell(prefix if active else None, lines, folder, **variables, **options)


def works(prefix):
    """Return the backend of our JAX in it."""
    support.in_environment(prefix, "python", prefix / "bin/jaxlib-doctor", "--no-device")
    assert support.installed(prefix)["jax"]["version"] == RELEASE
    return support.installed(prefix)["jaxlib"]["build"].partition("_")[0]


def cluster_tools():
    return tools.ensure("cluster", ("conda-pack ==0.9.2", "environment-modules ==5.1.1"))


@pytest.fixture(scope="module")
def login_env(channel, tmp_path_factory):
    home = tmp_path_factory.mktemp("login")
    typed(section("Login nodes"), channel, home / "env", home)
    return home / "env"


def test_a_login_node_gets_the_cuda_build(login_env):
    assert works(login_env) == "cuda129"


def test_the_module_wins_over_a_cuda_module(channel, login_env, tmp_path):
    assert (
        "CUDA_ROOT" in support.in_environment(login_env, "jaxlib-doctor", "--no-device", CUDA_ROOT="/", status=1).said
    )
    modules = next(cluster_tools().prefix.glob("**/modulecmd.tcl"))
    start = f'module() {{ eval "$({cluster_tools().program("tclsh")} {modules} bash "$@")"; }}'
    assert "OK   tools" in typed([start, *section("Modules")], channel, login_env, tmp_path, CUDA_ROOT="/").stdout


def test_the_dockerfiles_steps(channel, tmp_path):
    """In a shell, since there is no Docker. The two arguments are variables already."""
    steps = re.sub(r"(?m)^(FROM|ARG) .*|^RUN (--mount=\S+ )?", "", section("Containers", "dockerfile")[0])
    assert (
        "OK   computation" in typed([steps.replace("\nENV ", "\nexport ")], channel, tmp_path / "env", tmp_path).stdout
    )
    assert works(tmp_path / "env") == "cuda129"


def test_a_lock_and_an_export_give_the_same_environment(channel, login_env, tmp_path):
    typed(section("Locks and exports"), channel, login_env, tmp_path)
    for copy in (tmp_path / "from-lock", tmp_path / "from-export"):
        assert {path.name for path in copy.glob("conda-meta/*.json")} == {
            path.name for path in login_env.glob("conda-meta/*.json")
        }
        assert works(copy) == "cuda129"


def test_a_packed_environment_needs_nothing_of_the_old_one(channel, login_env, tmp_path):
    typed([f'PATH="$PATH:{cluster_tools().prefix}/bin"', *section("conda-pack")], channel, login_env, tmp_path)
    with support.hidden(login_env):
        assert works(tmp_path / "unpacked") == "cuda129"


def test_switching_backend_then_to_conda_forge_and_back(channel, tmp_path):
    where = (channel, prefix := tmp_path / "env", tmp_path)
    typed(section("Login nodes"), *where)
    typed(["conda install jaxlib-cpu"], *where, active=True, status=1)
    typed(section("Switching backend"), *where, active=True)
    assert works(prefix) == "cpu"
    assert not [name for name in support.installed(prefix) if name.startswith(("jax-cuda", "libcu"))]

    typed(["export CONDA_OVERRIDE_CUDA=", *section("Back to conda-forge")], *where, active=True)
    assert not [one for one in support.installed(prefix).values() if one["url"].startswith(channel.as_uri())]
    support.in_environment(prefix, "python", "-c", "import jax.numpy as n; assert n.ones(3).sum() == 3")
    typed(["export CONDA_OVERRIDE_CUDA=", *section("From conda-forge")], *where, active=True)
    assert works(prefix) == "cpu"


def test_a_cuda12_bundle_installs_with_no_network_and_passes_the_recipes_test(channel, tmp_path):
    outside, inside = (tmp_path / name for name in ("outside", "inside"))
    for folder in (outside, inside):
        folder.mkdir()
    (outside / "build_artifacts").symlink_to(channel)
    (outside / "scripts").symlink_to(ROOT / "scripts")
    bundling, installing = section("Air gaps")
    # The recipe's test needs some packages of its own.
    (package,) = channel.glob(f"linux-64/jaxlib-{RELEASE}-cuda12*")
    archives.extract(package, inside, "info")
    needs = " ".join(f"'{one}'" for one in support.recipes_test(package)["requires"])
    support.run("bash", "-ec", bundling.replace(" --cuda", f" {needs} --cuda"), cwd=outside)
    shutil.move(outside / "jax-bundle", inside)

    lines = [f"{installing.strip()} {needs}", 'conda activate "$JAX_ENV"', 'export PREFIX="$JAX_ENV"', "cd info/test"]
    apart = {"wrapped": support.without_network, "CONDA_PKGS_DIRS": inside / "empty"}
    said = typed([*lines, *support.recipes_test(package)["commands"]], channel, inside / "env", inside, **apart).said
    assert "check: cuda.compiles" in said
    assert works(inside / "env") == "cuda129"
