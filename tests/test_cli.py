"""Choosing rows, and reading the files that people may have saved in their own way."""

import json

import pytest

from jaxlib_feedstock import ROOT
from jaxlib_recipe import locks
from jaxlib_recipe.errors import FeedstockError
from support import edit, feedstock


def test_list_is_the_designed_matrix():
    listed = json.loads(feedstock("list", "--json").stdout)
    found = {}
    for row in listed:
        assert list(row) == ["platform", "backend", "cudnn", "origin", "release", "python", "config"]
        assert (ROOT / ".ci_support" / f"{row['config']}.yaml").exists()
        found.setdefault((row["platform"], row["origin"]), []).append(
            row["backend"] + f" {row['cudnn'] or ''}".rstrip()
        )
    cuda = ["cpu", "cuda12 9.10", "cuda13 9.12", "cuda13 9.20"]
    assert found == {
        ("linux-64", "wheel"): [*cuda, "rocm7", "rocm10"],
        ("linux-64", "source"): [*cuda, "rocm7"],
        ("linux-aarch64", "wheel"): cuda,
        ("linux-aarch64", "source"): cuda,
        ("osx-arm64", "wheel"): ["cpu"],
        ("osx-arm64", "source"): ["cpu"],
        ("osx-64", "source"): ["cpu"],
        ("win-64", "wheel"): ["cpu"],
    }
    assert len(feedstock("list").stdout.splitlines()) == len(listed) + 1


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("cuda11", "Valid: cpu, cuda12, cuda13, rocm7, rocm10, all"),
        ("cuda12 --cudnn 9.20", "No cuDNN 9.20 build of cuda12. Valid: 9.10."),
        ("cuda12 --cudnn 9.1", "Valid: 9.10."),
        ("cpu --cudnn 9.10", "No cuDNN 9.10 build of cpu"),
        ("cpu --python 3.11 --release 0.12.1", "Valid: 3.12, 3.13, 3.14. For 3.11, try --release 0.10.2."),
        ("cuda12 --platform win-64", "Valid: cpu."),
        ("cpu --platform osx-64", "No cpu build for osx-64 from wheel"),
        ("cpu --platform solaris", "Valid: linux-64"),
        ("cpu --release 0.1", "is not locked"),
        ("cuda12 --sm 80", "Add --origin source"),
        ("cpu --origin source --gfx 942", "is for the rocm backends"),
        ("cpu --origin source --src-xla /absent", "not a Bazel workspace"),
        ("cpu --output README.md", "is a file"),
        ("cpu --output channel/linux-64", "Name the one above it"),
    ],
)
def test_an_impossible_choice_exits_2_and_says_what_is_valid(words, message):
    assert message in feedstock("build", *words.split(), status=2).stderr


def test_choices_read_as_people_type_them():
    clean = feedstock("build", "cuda13", "--python", "3.12", "--cudnn", "9.20", "--release", "0.12.1", "--dry-run")
    typed = feedstock("build", " CUDA13", "--python", "py312", "--cudnn", "920", "--release", "v0.12.1", "--dry-run")
    assert typed.stdout == clean.stdout
    assert "cuda13 cudnn9.20 wheel 0.12.1 for Python 3.12 " in clean.stdout


def test_files_saved_on_windows_give_the_same_matrix(checkout):
    for path in [checkout / "recipe/backends.yaml", checkout / "pyproject.toml", *checkout.glob("recipe/releases/*")]:
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert feedstock("list", "--json", root=checkout).stdout == feedstock("list", "--json").stdout


def test_an_unquoted_level_is_named(checkout):
    edit(checkout / "recipe/backends.yaml", '"9.10":', "9.10:")
    assert '9.10 reads as a number. Write "9.10".' in feedstock("list", root=checkout, status=1).stderr


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text.replace("format: 1", "format: 2"), "Update the feedstock"),
        (lambda text: text.replace("file: jax-", "file: ../jax-"), "bad file name"),
        (lambda text: text.replace("toolkits", "toolkit"), "is damaged"),
        (lambda text: text[: len(text) // 2] + "{", "not valid YAML"),
        (lambda text: "", "should hold a YAML mapping"),
        (lambda text: "a: " + "[" * 99 + "]" * 99, "nests deeper"),
        (lambda text: text + "#" * (1 << 20), "over the limit"),
    ],
)
def test_a_damaged_lock_is_named(tmp_path, change, message):
    path = tmp_path / "0.12.1.yaml"
    path.write_text(change(locks.path_of("0.12.1").read_text()))
    with pytest.raises(FeedstockError, match=message):
        locks.load(path)


def test_the_committed_locks_open_whole():
    for version, lock in locks.load_all().items():
        assert lock.text() == locks.path_of(version).read_text()
