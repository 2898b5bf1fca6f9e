"""gRPC caching and remote execution: real Bazel and real BuildGrid, on the mock tree with a mock worker."""

import json

import pytest

from buildgrid import cluster
from mock_tree import actions

pytestmark = pytest.mark.sweep


@pytest.fixture(scope="module")
def grid(tmp_path_factory):
    folder = tmp_path_factory.mktemp("grid")
    with cluster(folder) as address:
        yield address, folder / "worker.log"


def test_a_rebuild_comes_from_a_grpc_cache(bazel, grid):
    words = ("cpu", "--bazel-cache", grid[0], "--bazel-cache-namespace", "team")
    (first,) = actions(bazel(*words).said, "local")
    assert first > 40
    assert actions(bazel(*words, "--clean").said, "remote cache hit") == [first]
    assert bazel.answer() == 42


def test_actions_are_executed_remotely_and_name_their_platform(bazel, grid):
    address, log = grid
    words = ("--remote-executor", address, "--bazel-cache-namespace", "team", "--jobs", "8")
    said = bazel("cuda12", *words, "--remote-property", "pool=large").said
    assert sum(actions(said, "local")) == 0
    platforms = [json.loads(line) for line in log.read_text().splitlines()]
    assert sum(actions(said, "remote")) == len(platforms) > 40
    assert all(one == {"OSFamily": "linux", "ISA": "x86-64", "pool": "large"} for one in platforms)
    assert bazel.answer() == 42
