"""What the index says beyond the packages, and the warning about a release that is not served whole."""

import json
import shutil

import pytest

import support
from current import OTHER_PYTHON, PYTHON, RELEASE, ROCM_RELEASE
from jaxlib_feedstock.bumping import ecosystem
from jaxlib_feedstock.selection import select, with_companions
from support import feedstock
from tiny_packages import packed, unpacked


@pytest.fixture
def release(tmp_path):
    """A folder of tiny packages: `jax`, and a `jaxlib` for each label."""

    def make(version, *labels):
        folder = tmp_path / "-".join([version, *labels])
        packed(
            unpacked(folder / "roots/jax", name="jax", version=version, build="py_0", subdir="noarch"), folder / "out"
        )
        for label in labels:
            plugin = [f"jax-{label[:6]}-plugin"] if label != "cpu" else []
            root = unpacked(
                folder / "roots" / label, name="jaxlib", version=version, build=f"{label}_py312_wheel_0", depends=plugin
            )
            packed(root, folder / "out")
        return folder / "out"

    return make


def indexed(channel):
    indexes = (json.loads(path.read_bytes()) for path in channel.glob("*/repodata.json"))
    return {name.removesuffix(".conda"): one for index in indexes for name, one in index["packages.conda"].items()}


def test_a_cpu_build_ahead_of_cuda_is_warned_of_refused_or_held(release, tmp_path):
    served = tmp_path / "served"
    assert "warning" not in feedstock("publish", served, "--from", release("1.0", "cpu", "cuda129"), "--strict").said
    ahead, before = release("2.0", "cpu"), support.snapshot(served)
    said = feedstock("publish", served, "--from", ahead, "--strict", status=1).stderr
    assert "2.0 for linux-64 has a CPU build and no cuda12 build" in said
    assert support.snapshot(served) == before

    assert "Add `build cuda12 --release 2.0" in feedstock("publish", served, "--from", ahead).stderr
    held = {name for name, record in indexed(served).items() if record.get("track_features")}
    assert held == {"jax-2.0-py_0", "jaxlib-2.0-cpu_py312_wheel_0"}
    feedstock("publish", served, "--from", release("2.0", "cuda129"), "--strict")
    assert not [record for record in indexed(served).values() if record.get("track_features")]


def test_cuda13_alone_leaves_the_older_drivers_on_the_cpu(release, tmp_path):
    feedstock("publish", tmp_path / "served", "--from", release("1.0", "cpu", "cuda129", "cuda131"))
    said = feedstock("publish", tmp_path / "served", "--from", release("2.0", "cpu", "cuda131")).stderr
    assert "no cuda12 build" in said


def test_a_new_patch_reaches_what_is_published_and_the_owners_own_stay(release, checkout, tmp_path):
    served = shutil.copytree(release("1.0", "cpu"), tmp_path / "served")
    own = {"patch_instructions_version": 1, "packages.conda": {"jax-1.0-py_0.conda": {"license": "Mine"}}}
    (served / "noarch/patch_instructions.json").write_text(json.dumps(own))
    packages = {path: path.read_bytes() for path in served.glob("*/*.conda")}
    feedstock("publish", served, "--from", served)
    assert indexed(served)["jax-1.0-py_0"]["purls"] == ["pkg:pypi/jax"]

    entry = 'constraints:\n  - {packages: "jax >=1", add: "optax >0.2.8", why: it breaks}\n'
    support.edit(checkout / "recipe/index_patches.yaml", "constraints:\n", entry)
    feedstock("publish", served, "--from", served, root=checkout)
    record = indexed(served)["jax-1.0-py_0"]
    assert ("optax >0.2.8" in record["constrains"], record["license"]) == (True, "Mine")
    assert packages == {path: path.read_bytes() for path in packages}

    support.edit(checkout / "recipe/index_patches.yaml", "optax >0.2.8", "optax >>")
    before = support.snapshot(served)
    assert (
        "no conda spec" in feedstock("publish", served, "--from", release("2.0", "cpu"), root=checkout, status=1).said
    )
    assert support.snapshot(served) == before


def test_a_backend_that_must_be_asked_for_brings_its_releases_other_builds():
    def brought(*names):
        rows = with_companions(select(names, platform="linux-64", pythons=[PYTHON]), every_backend="all" in names)
        return sorted({row.backend.name for row in rows if row.lock.version == ROCM_RELEASE})

    assert brought("rocm7") == ["cpu", "rocm7"]
    assert brought("all") == ["cpu", "cuda12", "cuda13", "rocm10", "rocm7"]


def test_build_names_the_pythons_that_the_channel_lacks(built):
    assert f"The channel lacks Python {OTHER_PYTHON}" in built[1].stdout


def test_the_ecosystem_check_tells_a_fault(cpu_env, monkeypatch):
    monkeypatch.setattr(ecosystem, "samples", lambda: {"old": "import jax; jax.gone", "new": "import jax"})
    assert "has no attribute 'gone'" in ecosystem.fault(cpu_env, "old")
    assert not ecosystem.fault(cpu_env, "new")


@pytest.mark.sweep
def test_the_ecosystem_works_beside_the_release_or_is_constrained(channel):
    said = feedstock("ecosystem", "--from", channel).stdout
    assert f"beside jax {RELEASE}" in said
    for library in ecosystem.samples():
        line = next(line for line in said.splitlines() if line.startswith(f"  {library}"))
        assert line.endswith("works") or "the index has" in line


@pytest.mark.sweep
def test_the_ecosystem_check_finds_the_flax_constraint(checkout, channel, tmp_path):
    support.edit(checkout / "recipe/index_patches.yaml", "flax >0.12.6", "flax >0")
    bare = tmp_path / "bare"
    for path in channel.glob("*/*.conda"):
        (bare / path.parent.name).mkdir(parents=True, exist_ok=True)
        (bare / path.parent.name / path.name).hardlink_to(path)
    feedstock("publish", bare, "--from", bare, root=checkout)
    said = feedstock("ecosystem", "flax", "--from", bare, root=checkout, status=None).stdout
    assert '"add": "flax >0.12.6"' in said or ("works" in said and "flax 0.12.6" not in said)
