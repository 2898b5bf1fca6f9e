"""`publish`, into a channel that is being read."""

import json
import os
import signal
import subprocess
import time

import pytest

import support
from current import PYTHON, RELEASE
from support import feedstock
from tiny_packages import packed, unpacked


@pytest.fixture
def batch(tmp_path):
    def make(name, count=1, content=b"x", **package):
        for number in range(count):
            root = tmp_path / "roots" / f"{name}{number}"
            packed(unpacked(root, name=name, build=str(number), files={"data": content}, **package), tmp_path / name)
        return tmp_path / name

    return make


def listed(channel):
    """The index's packages. Each must be there, whole."""
    records = json.loads((channel / "linux-64/repodata.json").read_bytes())["packages.conda"]
    for name, record in records.items():
        assert (channel / "linux-64" / name).stat().st_size == record["size"]
    return set(records)


def publisher(channel, source):
    command = support.feedstock_command("publish", channel, "--from", source)
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, start_new_session=True)


def test_a_published_name_is_never_replaced(batch, tmp_path):
    channel = tmp_path / "served"
    assert "1 packages added" in feedstock("publish", channel, "--from", batch("a")).stdout
    before = support.snapshot(channel)
    os.utime(tmp_path / "roots/a0/data", (1, 1))
    rebuilt = packed(tmp_path / "roots/a0", tmp_path / "a")
    assert rebuilt.read_bytes() != (channel / "linux-64" / rebuilt.name).read_bytes()
    assert "0 packages added, 1 already there" in feedstock("publish", channel, "--from", tmp_path / "a").stdout
    done = feedstock("publish", channel, "--from", batch("a", 2, b"other"), status=1)
    assert "already published with other content" in done.stderr
    assert support.snapshot(channel) == before


def test_a_package_that_fails_the_audit_stops_them_all(batch, tmp_path):
    done = feedstock("publish", tmp_path / "served", "--from", batch("a", depends=["libcublas-dev"]), status=1)
    assert "fails the audit" in done.stderr
    assert not (tmp_path / "served").exists()
    assert "Run `build` first" in feedstock("publish", tmp_path, "--from", tmp_path / "absent", status=2).stderr


def test_two_publishers_at_once_lose_nothing_and_readers_see_whole_files(batch, tmp_path):
    channel = tmp_path / "served"
    feedstock("publish", channel, "--from", batch("first"))
    sources = [batch(name, 8, os.urandom(1 << 20)) for name in "ab"]
    with publisher(channel, sources[0]) as one, publisher(channel, sources[1]) as two:
        while one.poll() is None or two.poll() is None:
            listed(channel)
            time.sleep(0.005)
    assert (one.returncode, two.returncode, len(listed(channel))) == (0, 0, 17)


@pytest.mark.parametrize("moment", ["linux-64/.*.partial", ".unindexed"])
def test_a_killed_publisher_loses_nothing(batch, tmp_path, moment):
    channel = tmp_path / "served"
    feedstock("publish", channel, "--from", batch("first"))
    source = batch("big", 6, os.urandom(16 << 20))
    with publisher(channel, source) as killed:
        while not any(channel.glob(moment)):
            assert killed.poll() is None
        os.killpg(killed.pid, signal.SIGKILL)
    assert "first-1.0-0.conda" in listed(channel)
    feedstock("publish", channel, "--from", source)
    assert len(listed(channel)) == 7
    assert not any(channel.glob(moment))


@pytest.mark.sweep
def test_conda_updates_from_one_release_to_the_next_over_http(tmp_path):
    served, prefix = tmp_path / "served", tmp_path / "env"
    with support.serving(served) as url:
        for release, words in (("0.10.2", ("create", f"python={PYTHON}", "jax")), (RELEASE, ("update", "jax"))):
            feedstock("build", "cpu", "--release", release, "--python", PYTHON, "--output", tmp_path / release)
            feedstock("publish", served, "--from", tmp_path / release)
            support.conda(*words, "-y", "-p", prefix, *support.channels(url), CONDA_LOCAL_REPODATA_TTL="0")
            assert support.installed(prefix)["jaxlib"]["url"].startswith(url)
            code = "import jax, jaxlib; print(jax.__version__, jaxlib.__version__, jax.numpy.arange(4).sum())"
            assert support.in_environment(prefix, "python", "-c", code).stdout == f"{release} {release} 6\n"
