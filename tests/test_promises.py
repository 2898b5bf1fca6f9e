"""What an earlier release of the feedstock stored still serves."""

import json

import pytest

import solvers
import support
from current import PYTHON
from jaxlib_feedstock import ROOT
from support import feedstock

RELEASED = "10842a7"


@pytest.mark.sweep
def test_a_channel_from_the_first_release_takes_todays_packages_and_patches(channel, clean_cache, tmp_path):
    old, served = tmp_path / "old", tmp_path / "served"
    support.run("git", "clone", "--quiet", ROOT, old)
    support.run("git", "checkout", "--quiet", RELEASED, cwd=old)
    for words in (("build", "cpu", "cuda13", "--python", PYTHON, "--no-test"), ("publish", served)):
        feedstock(*words, root=old, JAXLIB_FEEDSTOCK_CACHE=clean_cache)
    before = {name: digest for name, digest in support.snapshot(served).items() if name.endswith(".conda")}

    feedstock("publish", served, "--from", channel, "--strict")
    assert before.items() <= support.snapshot(served).items()
    index = json.loads((served / "noarch/repodata.json").read_bytes())["packages.conda"]
    assert index["jax-0.12.1-py_0.conda"]["purls"] == ["pkg:pypi/jax"]
    _, build = solvers.solved("conda", served, [f"python={PYTHON}", "jax", "cupy"], "13.2")["jaxlib"]
    assert build.startswith("cuda13")
    assert not build.endswith("00")
