"""`bazel`: the source origin's driver on someone's own checkout of JAX."""

import os
import re
import shutil
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from jaxlib_recipe import process
from jaxlib_recipe.bazel import driver, host, preflight, upstream
from jaxlib_recipe.bazel.plan import Goal, Plan, make_plan
from jaxlib_recipe.bazel.rules import check_path
from jaxlib_recipe.errors import FeedstockError, UsageError
from jaxlib_recipe.files import cache_dir, digest
from jaxlib_recipe.rows import Row

from ..building import source_options
from ..selection import python_names, select, this_platform
from ..toolenvs import tools


def run(args: Namespace) -> None:
    tree = args.src_jax.resolve()
    output_base = cache_dir() / "bazel" / "trees" / digest(str(tree))
    row = _row(args)
    settings = source_options.settings_from(args, [row])

    def plan(prefix: Path | None) -> Plan:
        machine = host.inspect(row, settings, subdir=this_platform(), output_base=output_base, prefix=prefix)
        goal = Goal(
            version=_version(tree), release=False, editable=args.editable, jaxlib_only=args.jaxlib_only, tree=tree
        )
        return make_plan(row, settings, machine, goal)

    first_look = plan(None)
    if args.dry_run:
        print(f"would remove {output_base} and the driver's files in {tree}" if args.clean_only else first_look)
        return
    wanted = upstream.bazel_version(tree)
    if args.clean or args.clean_only:
        driver.clean(tree, output_base)
        print(f"removed what the driver made for {tree}")
    if args.clean_only:
        return
    check_path(tree, "the source tree")
    preflight.check_machine(first_look)
    bazel = tools.bazel(wanted)
    local = first_look.rules.local_toolkit(settings)
    prefix = tools.ensure(row.backend.vendor, row.backend.needs(row).local_toolkit).prefix if local else None
    built = driver.build(plan(prefix), tree, bazel=bazel, prefix=prefix)
    if args.output:
        args.output.mkdir(parents=True, exist_ok=True)
        for path in built:
            if path.is_dir():
                shutil.copytree(path, args.output / path.name, dirs_exist_ok=True)
            else:
                shutil.copyfile(path, args.output / path.name)
        built = [args.output / path.name for path in built]
    print("built:", *built, sep="\n  ")
    if args.install:
        _install(built, editable=args.editable)


def _current_python() -> str:
    """The one that the user ran, not the launcher's."""
    return os.environ.get("JAXLIB_FEEDSTOCK_CALLER", sys.executable)


def _row(args: Namespace) -> Row:
    if args.backend == "all":
        raise UsageError("`bazel` builds one backend at a time. Name one from `list`.")
    row = select([args.backend], platform=args.platform, origin="source", cudnn=args.cudnn)[0]
    current = f"3.{sys.version_info.minor}{'t' if 't' in getattr(sys, 'abiflags', '') else ''}"
    pythons = python_names(args.python or [current])  # a checkout may know Pythons that no lock does
    if not pythons or not all(re.fullmatch(r"3\.\d\dt?", python) for python in pythons):
        raise UsageError(f"--python takes versions like 3.13 or 3.14t, not '{' '.join(pythons)}'.")
    if args.install and (pythons != [current] or row.platform != this_platform()):
        raise UsageError(f"--install needs a build for this Python ({current}) on this platform, and no other.")
    return replace(row, pythons=tuple(pythons))


def _version(tree: Path) -> str:
    """A checkout's wheels are marked as self-built, so that they never pass for a release."""
    file = tree / "jax" / "version.py"
    if not file.is_file():
        return "VERSION.dev0+selfbuilt"
    if not (found := re.search(r"""^_version = ["']([\d.]+)["']""", file.read_text(encoding="utf-8"), re.MULTILINE)):
        raise FeedstockError(f"{file} sets no _version. Restore it from git.")
    return f"{found[1]}.dev0+selfbuilt"


def _install(built: list[Path], *, editable: bool) -> None:
    """A rebuilt wheel keeps its version, so pip has to be made to replace it. Its dependencies need no such force."""
    things = [f"--editable={path}" if editable else str(path) for path in built]
    for options in (["--force-reinstall", "--no-deps"], ["--quiet"]):
        command = [_current_python(), "-m", "pip", "install", *options, *things]
        process.run(command, capture=False, failure="pip could not install the result: see above.")
