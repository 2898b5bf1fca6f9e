"""Rows as conda-build's variants."""

import json
import sys
from collections.abc import Sequence
from typing import NamedTuple

from jaxlib_recipe import pythons, yamlfile
from jaxlib_recipe.backends import catalog
from jaxlib_recipe.files import is_litter
from jaxlib_recipe.rows import DEFAULT_ID, NO_CUDNN, Row, unfilled

from .. import ROOT

_NAMING_KEYS = ("target_platform", "backend", "cudnn_level", "origin", "release")


class Choices(NamedTuple):
    """The variant keys that a source build's settings decide."""

    bazel_settings: str = DEFAULT_ID
    local_toolkit: bool = False


def row_keys(row: Row) -> dict[str, str]:
    return {
        "backend": row.backend.name,
        "cudnn_level": row.cudnn or NO_CUDNN,
        "origin": row.origin,
        "release": row.lock.version,
        "cuda_compiler_version": row.backend.cuda_version or "None",
        "github_actions_labels": "hosted" if row.origin == "wheel" else f"self-hosted@{catalog().source_runner}",
    }


def for_row(row: Row, choices: Choices | None = None) -> dict[str, list[str]]:
    """What the row's file in .ci_support holds, for a row that may have none."""
    choices = choices or Choices()
    return {
        **{key: [value] for key, value in row_keys(row).items()},
        "bazel_settings": [choices.bazel_settings],
        "local_toolkit": ["yes" if choices.local_toolkit else "no"],
        "channel_targets": [catalog().upload_to],
        "python": [pythons.variant(python) for python in row.pythons],
        "is_python_min": ["false"] * len(row.pythons),
        "target_platform": [row.platform],
    }


def conda_build_config(rows: Sequence[Row]) -> str:
    lines = ["# Written by `scripts/feedstock rerender` from backends.yaml and releases/. Edit those instead.", ""]
    lines += ["# The Nth entries of these keys are the Nth row of the matrix.", "zip_keys:"]
    keys = list(row_keys(rows[0]))
    lines += [f"  {'-' if key == keys[0] else ' '} - {key}" for key in keys]
    for key in keys:
        values = [json.dumps(row_keys(row)[key]) for row in rows]
        width = max(map(len, values))
        lines += ["", f"{key}:"]
        for row, value in zip(rows, values, strict=True):
            lines.append(f"  - {value:{width}}  # [{row.system.condition}]")
    every = sorted({python for row in rows for python in row.pythons}, key=pythons.order)
    lines += ["", "# One job builds every Python, and skips those that its release lacks.", "python:"]
    lines += [f"  - {pythons.variant(python)}" for python in every]
    lines += ["is_python_min:", *["  - false"] * len(every)]
    lines += ["", "# `build --origin source` puts a digest of its settings here, to change the packages' hash."]
    lines += ["bazel_settings:", f"  - {DEFAULT_ID}", "", "channel_targets:", f"  - {catalog().upload_to}"]
    return "\n".join(lines) + "\n"


def warn_of_unfilled(rows: Sequence[Row]) -> None:
    for slot in (slot for slot in unfilled(rows) if catalog().backends[slot.backend].in_all):
        print(f"warning: {slot} has no row, since no lock has its inputs. Run `bump`.", file=sys.stderr)


def config_names(rows: Sequence[Row]) -> list[str | None]:
    """Each row's name in .ci_support. conda-smithy chooses the names, so they are looked up by content."""
    names = {}
    for path in (ROOT / ".ci_support").glob("*.yaml"):
        if not is_litter(path.name):
            config = yamlfile.load(path)
            names[str([config.get(key) for key in _NAMING_KEYS])] = path.stem
    return [names.get(str([for_row(row)[key] for key in _NAMING_KEYS])) for row in rows]
