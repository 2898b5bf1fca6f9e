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
from tiny_packages import packed, release, unpacked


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


def test_raising_the_build_number_mends_a_clash_though_the_old_file_stays(tmp_path):
    channel = tmp_path / "served"
    feedstock("publish", channel, "--from", release(tmp_path / "built", "1.0", ["cpu"]))
    before = listed(channel)
    for number in (1000, 1001):
        build = f"cpu_py312_wheel_h0000000_{number}"
        packed(unpacked(tmp_path / build, name="jaxlib", build=build, files={"data": "changed"}), tmp_path / "built")
        done = feedstock("publish", channel, "--from", tmp_path / "built", status=int(number == 1000))
        assert ("Raise `build`" in done.stderr) == (number == 1000)
    assert listed(channel) - before == {f"jaxlib-1.0-{build}.conda"}


def test_a_strict_umask_leaves_the_channel_readable_to_the_web_server(batch, tmp_path):
    channel = tmp_path / "www/served"
    for name in "ab":
        support.run(*support.feedstock_command("publish", channel, "--from", batch(name)), umask=0o077)
    for path in (channel.parent, channel, *channel.glob("[!.]*"), *channel.glob("[!.]*/[!.]*")):
        assert path.stat().st_mode & 0o007 == (0o005 if path.is_dir() else 0o004), path


def test_a_second_member_of_the_group_can_publish(batch, tmp_path):
    (channel := tmp_path / "served").mkdir()
    channel.chmod(0o2775)
    support.run(*support.feedstock_command("publish", channel, "--from", batch("a")), umask=0o022)
    for path in (channel, *channel.rglob("*")):
        if os.geteuid() == 0:
            os.chown(path, 4321, -1)
        elif path.is_file():  # as near as one user gets to another's files
            path.chmod(0o444)
    support.run(*support.unprivileged(*support.feedstock_command("publish", channel, "--from", batch("b"))))
    assert listed(channel) == {"a-1.0-0.conda", "b-1.0-0.conda"}

    (channel / "linux-64").chmod(0o555)
    done = support.run(
        *support.unprivileged(*support.feedstock_command("publish", channel, "--from", batch("c"))), status=1
    )
    assert "chmod -R g+w" in done.stderr
    assert len(listed(channel)) == 2


def test_the_owners_page_stays_and_a_stray_package_is_not_counted(batch, tmp_path):
    (channel := tmp_path / "served").mkdir()
    (channel / "index.html").write_text("Our group's JAX")
    source = batch("a")
    (batch("stray") / "linux-64").rename(source / "downloads")
    done = feedstock("publish", channel, "--from", source)
    assert "1 packages added, 0 already there" in done.stdout
    assert "downloads/stray-1.0-0.conda is left out" in done.stderr
    assert (listed(channel), (channel / "index.html").read_text()) == ({"a-1.0-0.conda"}, "Our group's JAX")


def test_a_deleted_file_leaves_the_index(batch, tmp_path):
    channel = tmp_path / "served"
    feedstock("publish", channel, "--from", batch("a", 2))
    (channel / "linux-64/a-1.0-1.conda").unlink()
    assert "a-1.0-1.conda is missing" in feedstock("publish", channel, "--from", channel).stderr
    assert listed(channel) == {"a-1.0-0.conda"}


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
