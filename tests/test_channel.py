"""`channel list`, `remove` and `repair`, on miniature releases."""

import json
import os
import random
import shutil
import sys

import pytest

import support
from jaxlib_feedstock import ROOT
from support import feedstock
from tiny_packages import packed, release, unpacked
from watched import check_index, indexed


@pytest.fixture(scope="module")
def two_releases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("two-releases")
    release(folder / "built", "1.0", ["cpu", "cuda12", "rocm7"], python="3.13")
    for version in ("1.0", "2.0"):
        release(folder / "built", version, ["cpu", "cuda12", "cuda13"])
    feedstock("publish", folder / "served", "--from", folder / "built")
    return folder / "served"


@pytest.fixture
def served(two_releases, tmp_path):
    return shutil.copytree(two_releases, tmp_path / "served")


def removed(served, *words):
    before = indexed(served).keys()
    feedstock("channel", "remove", served, *words)
    assert indexed(served).keys() == {f"{path.parent.name}/{path.name}" for path in served.glob("*/*.conda")}
    return sorted(name.partition("/")[2].removesuffix(".conda") for name in before - indexed(served).keys())


def test_list_says_what_is_there_and_what_each_machine_gets(served):
    answer = json.loads(feedstock("channel", "list", served, "--json").stdout)
    assert {one["file"] for one in answer["packages"]} == indexed(served).keys()
    gets = {(one["machine"], one["python"]): f"{one['version']} {one['build'].split('_')[0]}" for one in answer["gets"]}
    assert [gets[key] for key in gets if key[1] == "3.12"] == ["2.0 cpu", "2.0 cuda129", "2.0 cuda131", "2.0 cuda129"]
    assert [gets[key] for key in gets if key[1] == "3.13"] == ["1.0 cpu", "1.0 cuda129", "1.0 cuda129", "1.0 cuda129"]
    assert "1.0       linux-64       cuda12  Python 3.12 3.13" in feedstock("channel", "list", served).stdout


def test_remove_takes_what_only_the_named_packages_need(served):
    assert removed(served, "2.0", "--dry-run") == []
    rocm = ["jax-rocm7-pjrt-1.0-0", "jax-rocm7-plugin-1.0-py313_0", "jaxlib-1.0-rocm7_py313_wheel_h0000000_1"]
    assert removed(served, "jaxlib=*=ROCm*") == [*rocm, "jaxlib-rocm-1.0-0"]
    assert len(removed(served, "v2.0")) == 12
    assert not [name for name in indexed(served) if "-2.0-" in name]
    assert "noarch/jaxlib-doctor-1.0-0.conda" in indexed(served)


@pytest.mark.parametrize(
    ("spec", "status", "message"),
    [
        ("jaxlib-core=2.0", 1, "needs jaxlib-core ==2.0"),
        ("jaxlib-doctor", 1, "needs jaxlib-doctor"),
        ("jax=1.0", 1, "needs jax ==1.0"),
        ("jaxlib=2.0=cuda*", 1, "GPU machines that take it get the CPU"),
        ("jaxlib=1.0=cpu*", 1, "has no CPU build"),
        ("3.0", 2, "Nothing in the channel matches"),
        ("jaxlib[", 2, "neither a release nor a spec"),
    ],
)
def test_remove_refuses_to_leave_a_broken_set(served, spec, status, message):
    before = support.snapshot(served)
    assert message in feedstock("channel", "remove", served, spec, status=status).stderr
    assert support.snapshot(served) == before


def test_repair_makes_the_index_true_and_deletes_nothing(served, tmp_path):
    (served / "noarch/jaxlib-rocm-1.0-0.conda").unlink()
    os.truncate(served / "linux-64/jax-cuda12-pjrt-2.0-0.conda", 100)
    rotten = served / "noarch/jaxlib-cpu-1.0-0.conda"
    content, status = bytearray(rotten.read_bytes()), rotten.stat()
    content[content.index(b"\x28\xb5\x2f\xfd") + 20] ^= 1  # in its first zstd frame, with size and time unchanged
    rotten.write_bytes(content)
    os.utime(rotten, ns=(status.st_atime_ns, status.st_mtime_ns))
    packed(unpacked(tmp_path / "root", name="copied-in"), served)
    (served / "linux-64/.cache/cache.db").write_text("not a database")
    with pytest.raises(AssertionError):
        check_index(served)

    said = feedstock("channel", "repair", served).said
    check_index(served)
    assert "jaxlib-rocm-1.0-0.conda was in the index, and is missing" in said
    assert "copied-in-1.0-py312_0.conda was not in the index" in said
    assert "needs jax-cuda12-pjrt ==2.0" in said
    assert "linux-64/copied-in-1.0-py312_0.conda" in indexed(served)
    assert len(list(served.glob(".damaged/*"))) == said.count("is damaged") == 2


def test_a_folder_that_is_no_channel_is_left_alone(tmp_path):
    assert "is not a channel" in feedstock("channel", "repair", tmp_path, status=2).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.sweep) for seed in range(1, 7))])
def test_no_reader_ever_sees_an_index_that_names_a_missing_or_different_file(tmp_path, seed):
    chance, channel, versions = random.Random(seed), tmp_path / "served", ["1.0", "2.0", "3.0"]
    feedstock("publish", channel, "--from", release(tmp_path / "kept", "0.1"))
    statuses = []
    for step in range(20):
        version, present = (
            chance.choice(versions),
            [v for v in versions if f"noarch/jax-{v}-py_0.conda" in indexed(channel)],
        )
        choices = [
            ["publish", channel, "--from", release(tmp_path / str(step), version, content=chance.choice("ab"))]
        ] * 3
        choices += [["channel", "repair", channel], *(["channel", "remove", channel, one] for one in present)]
        kill_at = chance.choice([0, chance.randint(1, 45)])
        variables = os.environ | {"PYTHONPATH": f"{ROOT}/scripts:{ROOT}/recipe"}
        words = (sys.executable, ROOT / "tests/watched.py", channel, kill_at, *chance.choice(choices))
        done = support.run(*words, env=variables, status=None)
        assert "Traceback" not in done.said, done.said
        statuses.append(done.returncode)
        check_index(channel)
    assert {0, -9} <= set(statuses)
    feedstock("channel", "repair", channel)
    assert indexed(channel).keys() == {f"{path.parent.name}/{path.name}" for path in channel.glob("*/*.conda")}
    assert sum("-0.1-" in name for name in indexed(channel)) == 8
