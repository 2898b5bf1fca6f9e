"""What real conda, mamba and pixi choose from our channel plus conda-forge."""

import json
import os
import re
import shutil
from fnmatch import fnmatch

import pytest

import manual
import mock_channel
import solvers
import support
from current import PYTHON, RELEASE, ROCM_RELEASE
from jaxlib_feedstock import ROOT
from jaxlib_feedstock.bumping import ecosystem
from jaxlib_recipe.backends import catalog
from scenarios import NONE, SCENARIOS


@pytest.fixture(scope="module")
def cpu_ahead(channel, tmp_path_factory):
    """A mock: the CPU build of a newer release has arrived, and its CUDA builds have not."""
    records = mock_channel.records_of(channel)
    ours = [one for one in records if one["name"] in ("jax", "jaxlib-core") or one["build"].startswith("cpu_")]
    newer = [mock_channel.at_version(one, RELEASE, "99.0") for one in ours if one["version"] == RELEASE]
    return mock_channel.write(tmp_path_factory.mktemp("ahead"), records + newer)


@pytest.fixture(scope="module")
def with_0_10_2(channel, tmp_path_factory):
    both = shutil.copytree(channel, tmp_path_factory.mktemp("both") / "channel")
    support.feedstock("build", "cpu", "--release", "0.10.2", "--python", PYTHON, "--no-test", "--output", both)
    return both


def backend_of(packages):
    if not packages:
        return NONE
    return next(name for name in catalog().backends if packages["jaxlib"][1].startswith(name))


def cases():
    for solver in solvers.SOLVERS:
        for one in SCENARIOS:
            quick = (solver == "mamba" and one.channel != "with_0_10_2") or one.but.keys() > {"pixi"}
            yield pytest.param(solver, one, id=f"{solver}-{one}", marks=() if quick else pytest.mark.sweep)


@pytest.mark.parametrize(("solver", "scenario"), list(cases()))
def test_scenario(request, solver, scenario):
    channel = request.getfixturevalue("channel" if scenario.channel == "built" else scenario.channel)
    specs = [f"python={PYTHON}", *scenario.request.split()]
    packages = solvers.solved(solver, channel, specs, scenario.driver, scenario.gpu)
    assert backend_of(packages) == scenario.but.get(solver, scenario.backend)
    if not packages:
        return
    if scenario.release:
        assert {packages[name][0] for name in packages.keys() & {"jax", "jaxlib", "jaxlib-core"}} == {scenario.release}
        assert "jaxlib-doctor" in packages
    if scenario.release and not scenario.unhindered and "cudnn=" not in scenario.request:
        assert not [name for name in packages if name.endswith("-dev")]
    for name, _, pattern in (one.partition("=") for one in scenario.gives):
        assert fnmatch(packages[name][0], pattern)
    if name := scenario.unhindered:
        alone = solvers.solved(solver, None, [f"python={PYTHON}", name], scenario.driver)
        assert packages[name][0] == alone[name][0]


def test_the_manual_has_every_scenario():
    page = (ROOT / "docs/packages.md").read_text()
    rows = re.findall(r"^\| [^|]* \| `[^`]*`[^|]* \| ([^|]*) \| [^|]* \|$", page.partition("## Scenarios")[2], re.M)
    assert [row.split(",")[0].split(";")[0] for row in rows] == [one.backend for one in SCENARIOS]


@pytest.mark.parametrize(("tracked", "backend"), [(True, "cpu"), (False, "rocm7")])
def test_only_track_features_keeps_a_newer_rocm_from_being_taken_unasked(channel, tmp_path, tracked, backend):
    records = mock_channel.records_of(channel)
    newer = [mock_channel.at_version(one, ROCM_RELEASE, "99.0") for one in records if one["version"] == ROCM_RELEASE]
    newer = [one for one in newer if one["name"] != "jaxlib" or one["build"].startswith("rocm")]
    if not tracked:
        newer = [{key: value for key, value in one.items() if key != "track_features"} for one in newer]
    mock = mock_channel.write(tmp_path, records + newer)
    assert backend_of(solvers.solved("mamba", mock, [f"python={PYTHON}", "jaxlib"])) == backend


@pytest.mark.parametrize("patched", [True, False])
def test_pixi_keeps_our_jax_when_a_library_comes_from_pypi(channel, tmp_path, patched):
    bare = mock_channel.write(tmp_path / "bare", mock_channel.records_of(channel), patched=False)
    workspace = solvers.pixi_workspace(tmp_path, channel if patched else bare)
    solvers.pixi(workspace, "add", "--no-install", f"python={PYTHON}", "jax")
    solvers.pixi(workspace, "add", "--no-install", "--pypi", "optax")
    _, from_pypi = solvers.pixi_locked(workspace)
    assert "optax" in from_pypi
    assert bool(from_pypi & {"jax", "jaxlib"}) != patched


@pytest.mark.sweep
@pytest.mark.skipif(os.path.exists("/dev/nvidiactl"), reason="a login node has no driver")  # noqa: PTH110
@pytest.mark.parametrize("tool", ["conda", "mamba"])
def test_on_a_login_node_the_manuals_set_up_updates_and_stays_on_cuda(channel, tmp_path, tool):
    prefix = support.install(tmp_path / "env", channel, f"python {PYTHON}.*", f"jax {ROCM_RELEASE}", "jaxlib * cuda12*")
    (prefix / "conda-meta/history").write_text(
        f"==> 2026-01-01 00:00:00 <==\n# update specs: ['python={PYTHON}', 'jax']\n"
    )
    (prefix / ".condarc").write_text(f"channels: [{channel.as_uri()}, conda-forge]\n")

    def updated():
        said = manual.in_shell(prefix, [f"{tool} update --all --dry-run --json"], tmp_path).stdout
        links = json.loads(said).get("actions", {}).get("LINK", ())
        return {one["name"]: (one["version"], one.get("build_string") or one["build"]) for one in links}

    if tool == "conda":
        assert backend_of(updated()) == "cpu"
    lines = manual.commands("docs/clusters.md", "env config vars set")
    manual.in_shell(prefix, [line for line in lines if "vars set" in line], tmp_path)
    assert (backend_of(after := updated()), after["jaxlib"][0]) == ("cuda12", RELEASE)


@pytest.mark.sweep
@pytest.mark.parametrize("tool", ["conda", "mamba"])
def test_the_readmes_lines_replace_conda_forges_jax_and_keep_the_channel(channel, tmp_path, tool):
    prefix = tmp_path / "env"
    support.conda("create", "-y", "-p", prefix, "-c", "conda-forge", f"python={PYTHON}", "jax")
    (tmp_path / "build_artifacts").symlink_to(channel)
    lines = [
        re.sub("^conda install", f"{tool} install", line) for line in manual.commands("README.md", "conda install")
    ]
    manual.in_shell(prefix, [*lines, f"{tool} install jaxlib-dev"], tmp_path)
    assert {support.installed(prefix)[name]["version"] for name in ("jax", "jaxlib", "jaxlib-dev")} == {RELEASE}
    support.in_environment(prefix, "jaxlib-doctor", "--no-device")
    assert "pypi" not in support.conda("list", "-p", prefix).stdout


@pytest.mark.sweep
@pytest.mark.parametrize("tool", ["conda", "mamba", "pixi"])
def test_flax_trains_in_what_jax_flax_installs(channel, tmp_path, tool):
    prefix = tmp_path / ".pixi/envs/default"
    if tool == "pixi":  # under strict priority, it takes flax from PyPI
        solvers.pixi(solvers.pixi_workspace(tmp_path, channel), "add", f"python={PYTHON}", "jax")
        solvers.pixi(tmp_path, "add", "--pypi", "flax")
        assert support.installed(prefix)["jax"]["version"] == RELEASE
    else:
        program = (support.conda_tools() if tool == "conda" else solvers.others()).program(tool)
        words = ("create", "-y", "-p", prefix, *support.channels(channel), f"python={PYTHON}", "jax", "flax")
        support.run(program, *words, env=solvers.environment(tmp_path))
    assert ecosystem.fault(prefix, "flax") == ""


@pytest.mark.sweep
def test_under_strict_priority_flax_trains_on_the_channels_older_release(with_0_10_2, tmp_path):
    solvers.pixi(solvers.pixi_workspace(tmp_path, with_0_10_2), "add", f"python={PYTHON}", "jax", "flax")
    assert ecosystem.fault(tmp_path / ".pixi/envs/default", "flax") == ""


@pytest.mark.sweep
def test_conda_installs_cuda12_with_no_driver_and_it_computes(channel, tmp_path):
    prefix = tmp_path / "env"
    words = ("-y", "-p", prefix, *support.channels(channel), f"python={PYTHON}", "jaxlib=*=cuda12*", "jax")
    support.conda("create", *words, CONDA_OVERRIDE_CUDA="12.9")
    assert not [name for name in support.installed(prefix) if "-dev" in name]
    support.in_environment(prefix, "jaxlib-doctor", "--no-device")
