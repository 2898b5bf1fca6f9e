"""Choosing rows."""

import json

import pytest

from current import CPU as CPU_ROW
from current import PYTHON, RELEASE, TAG
from jaxlib_feedstock import ROOT
from support import feedstock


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
        ("linux-64", "wheel"): [*cuda, "rocm7", "rocm10", "oneapi"],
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
        ("cuda11", "Valid: cpu, cuda12, cuda13, rocm7, rocm10, tpu, oneapi, all"),
        ("cuda12 --cudnn 9.20", "No cuDNN 9.20 build of cuda12. Valid: 9.10."),
        ("cuda12 --cudnn 9.1", "Valid: 9.10."),
        ("cpu --cudnn 9.10", "No cuDNN 9.10 build of cpu"),
        ("cpu --python 3.11", f"Valid: {', '.join(CPU_ROW.pythons)}. For 3.11, try --release 0.10.2."),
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
    clean = feedstock("build", "cuda13", "--python", PYTHON, "--cudnn", "9.20", "--release", RELEASE, "--dry-run")
    typed = feedstock("build", " CUDA13", "--python", TAG, "--cudnn", "920", "--release", f"v{RELEASE}", "--dry-run")
    assert typed.stdout == clean.stdout
    assert f"cuda13 cudnn9.20 wheel {RELEASE} for Python {PYTHON} " in clean.stdout
