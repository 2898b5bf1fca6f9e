"""Rows as conda-build's variants."""

import json
from collections.abc import Sequence

from jaxlib_recipe import locks, yamlfile
from jaxlib_recipe.backends import catalog
from jaxlib_recipe.rows import DEFAULT_ID, NO_CUDNN, Row

from . import ROOT

_NAMING_KEYS = ("backend", "cudnn_level", "origin", "release")


def python_variant(python: str) -> str:
    """conda-forge's spelling."""
    minor = python.removesuffix("t")
    build = "cpython" if locks.version_key(minor) < (3, 13) else "cp" + python.replace(".", "")
    return f"{minor}.* *_{build}"


def row_keys(row: Row) -> dict[str, str]:
    return {
        "backend": row.backend.name,
        "cudnn_level": row.cudnn or NO_CUDNN,
        "origin": row.origin,
        "release": row.lock.version,
        "cuda_compiler_version": row.backend.toolkit or "None",
        "github_actions_labels": "hosted" if row.origin == "wheel" else f"self-hosted@{catalog().source_runner}",
    }


def for_row(row: Row, settings_id: str = DEFAULT_ID) -> dict[str, list[str]]:
    """What the row's file in .ci_support holds, for a row that may have none."""
    return {
        **{key: [value] for key, value in row_keys(row).items()},
        "bazel_settings": [settings_id],
        "channel_targets": [catalog().upload_to],
        "python": [python_variant(python) for python in row.pythons],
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
            lines.append(f"  - {value:{width}}  # [{catalog().platforms[row.platform].selector}]")
    pythons = sorted({python for row in rows for python in row.pythons}, key=lambda py: (locks.version_key(py), py))
    lines += ["", "# One job builds every Python, and skips those that its release lacks.", "python:"]
    lines += [f"  - {python_variant(python)}" for python in pythons]
    lines += ["is_python_min:", *["  - false"] * len(pythons)]
    lines += ["", "# `build --origin source` puts a digest of its settings here, to change the packages' hash."]
    lines += ["bazel_settings:", f"  - {DEFAULT_ID}", "", "channel_targets:", f"  - {catalog().upload_to}"]
    return "\n".join(lines) + "\n"


def config_names(rows: Sequence[Row]) -> list[str | None]:
    """Each row's name in .ci_support. conda-smithy chooses the names, so they are looked up by content."""
    names = {}
    for path in (ROOT / ".ci_support").glob("*.yaml"):
        config = yamlfile.load(path)
        names[tuple(config.get(key, [""])[0] for key in ("target_platform", *_NAMING_KEYS))] = path.stem
    return [names.get((row.platform, *(row_keys(row)[key] for key in _NAMING_KEYS))) for row in rows]
