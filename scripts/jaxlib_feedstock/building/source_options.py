"""The command line's source-build options, shared by `build` and `bazel`."""

import json
import os
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

from jaxlib_recipe import locks, schema
from jaxlib_recipe.bazel import host, preflight
from jaxlib_recipe.bazel.plan import Goal, Plan, make_plan
from jaxlib_recipe.bazel.settings import Settings
from jaxlib_recipe.errors import UsageError
from jaxlib_recipe.files import cache_dir, user_path
from jaxlib_recipe.rows import Row, matrix

from ..rendering.variants import Choices
from ..selection import this_platform


def settings_from(args: Namespace, rows: Sequence[Row]) -> Settings:
    given: dict[str, object] = {f.name: value for f in fields(Settings) if (value := getattr(args, f.name)) is not None}
    for name in given:
        option = "--" + name.replace("_", "-")
        if rows[0].origin != "source":
            raise UsageError(f"{option} is for compiling. Add --origin source, or leave it out.")
        owners = _owners(name)
        if owners and all(row.backend.vendor not in owners for row in rows):
            raise UsageError(f"{option} is for the {' and '.join(owners)} backends. Choose one, or leave it out.")
    if args.src_xla and not any((args.src_xla / name).exists() for name in ("WORKSPACE", "MODULE.bazel")):
        raise UsageError(f"--src-xla: {args.src_xla} is not a Bazel workspace. Name the root of an XLA checkout.")
    for patch in args.xla_patch or ():
        if not patch.is_file():
            raise UsageError(f"--xla-patch: {patch} is not a file. Check the path.")
    cache = args.bazel_cache or (os.environ.get("JAXLIB_BAZEL_CACHE") if rows[0].origin == "source" else None)
    if cache:
        given["bazel_cache"] = cache if "://" in cache else user_path(cache)
    plain = json.loads(json.dumps(given, default=str))
    settings = schema.read(Settings, plain, schema.Place(Path("the command line"), "See docs/source-builds.md."))
    for row in (row for row in rows if row.origin == "source"):
        settings = row.backend.source_rules(row).found_here(settings)
    return settings


def _owners(setting: str) -> list[str]:
    """The vendors that alone read it."""
    rows = [row for row in matrix(locks.load_all().values()) if row.origin == "source"]
    return sorted({row.backend.vendor for row in rows if setting in row.backend.source_rules(row).options})


def choices_for(row: Row, settings: Settings) -> Choices:
    if row.origin != "source":
        return Choices()
    rules = row.backend.source_rules(row)
    return Choices(rules.settings_id(settings), rules.local_toolkit(settings))


def plan_for(row: Row, settings: Settings) -> Plan:
    """As build.sh will make it, except that conda-build chooses the work folder and the host packages."""
    output_base = cache_dir() / "work" / "WORK_FOLDER" / "bazel"
    machine = host.inspect(row, settings, subdir=this_platform(), output_base=output_base, prefix=None)
    return make_plan(row, settings, machine, Goal(version=row.lock.version))


def check_machine(rows: Sequence[Row], settings: Settings) -> None:
    """Before any download, and before one row's hours hide the next row's fault."""
    if "@" in os.environ.get("JAXLIB_SOURCE_MIRROR", "") and rows[0].origin == "source":
        raise UsageError("JAXLIB_SOURCE_MIRROR is stored in the packages. Move its credentials to ~/.netrc.")
    for row in rows:
        if row.origin == "source":
            preflight.check_machine(plan_for(row, settings))
