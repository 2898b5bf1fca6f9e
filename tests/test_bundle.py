"""`bundle`, on miniature packages. The real CUDA bundle is in test_clusters.py."""

import json

import pytest

import manual
import support
import tiny_packages
from support import feedstock


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle")
    feedstock("publish", folder / "channel", "--from", tiny_packages.release(folder / "built", "1.0"))
    return folder / "channel"


def test_a_bundle_has_the_named_drivers_build_and_its_printed_command_solves(source, tmp_path):
    words = ("bundle", "jax", "--from", source, "--output", bundle := tmp_path / "bundle", "--cuda", "CUDA 12.4")
    printed = feedstock(*words).stdout.splitlines()[-1]
    whole = support.snapshot(bundle / "linux-64")
    next(bundle.glob("linux-64/python-*")).write_text("cut short")
    feedstock(*words)
    assert {name: sha for name, sha in support.snapshot(bundle / "linux-64").items() if ".conda" in name} == {
        name: sha for name, sha in whole.items() if ".conda" in name
    }
    plan = manual.in_shell(None, [f"{printed} --dry-run --json"], tmp_path, CONDA_PKGS_DIRS=tmp_path / "empty").stdout
    assert {"jax-cuda12-plugin", "python", "pip"} <= {one["name"] for one in json.loads(plan)["actions"]["LINK"]}


def test_a_package_that_differs_from_its_index_stops_the_bundle(tmp_path):
    feedstock("publish", channel := tmp_path / "channel", "--from", tiny_packages.release(tmp_path / "a", "1.0"))
    other = tiny_packages.release(tmp_path / "b", "1.0", content="other")
    (channel / "noarch/jax-1.0-py_0.conda").write_bytes((other / "noarch/jax-1.0-py_0.conda").read_bytes())
    done = feedstock("bundle", "jax", "--from", channel, "--output", tmp_path / "bundle", status=1)
    assert "channel repair" in done.stderr
    assert not list(tmp_path.glob("bundle/*/*.conda"))


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["jax", "--cuda", "550.54"], 2, "as nvidia-smi or ldd shows it"),
        (["jax", "--platform", "linux64"], 2, "linux-64"),
        (["jax>>1"], 2, "no conda spec"),
        (["jaxlib-cuda12"], 1, "__cuda"),
    ],
)
def test_a_wrong_request_names_its_cause(source, tmp_path, words, status, message):
    assert message in feedstock("bundle", *words, "--from", source, "--output", tmp_path / "b", status=status).stderr
    assert not (tmp_path / "b").exists()
