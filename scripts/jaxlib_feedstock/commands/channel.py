"""`channel list`, `channel remove` and `channel repair`."""

import json
import sys
from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from rattler import Version

from jaxlib_recipe import pythons

from ..channels import choices, editing, index, records, removal, repairing
from ..channels.records import Records


@dataclass(frozen=True)
class Answer:
    platform: str
    machine: str
    python: str
    version: str | None = None
    build: str | None = None


def run(args: Namespace) -> None:
    editing.check_exists(args.channel)
    {"list": _list, "remove": _remove, "repair": _repair}[args.action](args)


def _list(args: Namespace) -> None:
    held = records.of_channel(args.channel)
    if not index.is_current(args.channel, held):
        print("warning: the index is behind the files or the patches. Run `channel repair`.", file=sys.stderr)
    sizes = {name: (args.channel / name).stat().st_size for name in held}
    if args.json:
        keys = ("name", "version", "build", "subdir")
        packages = [{"file": n, **{k: getattr(one, k) for k in keys}, "size": sizes[n]} for n, one in held.items()]
        print(json.dumps({"packages": packages, "gets": [*map(asdict, _answers(args.channel, held))]}, indent=2))
        return
    print(f"{args.channel}: {len(held)} packages, {sum(sizes.values()) / 1e6:.0f} MB")
    builds: dict[tuple[Version, str], dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for record in held.values():
        if record.backend:
            builds[Version(record.version), record.subdir][record.backend.name].add(record.python)
    for (version, subdir), backends in sorted(builds.items()):
        for name, versions in sorted(backends.items()):
            print(f"  {version!s:9} {subdir:14} {name:7} Python {' '.join(sorted(versions, key=pythons.order))}")
    print("\n`jax` gives:", flush=True)
    for one in _answers(args.channel, held):
        gets = f"{one.version} {one.build}" if one.version else "no solution"
        print(f"  {one.platform:14} {one.machine:23} Python {one.python:6} {gets}", flush=True)


def _answers(channel: Path, held: Records) -> Iterator[Answer]:
    """Under strict priority. A bundle has its own Python, and is solved without conda-forge."""
    builds = [record for record in held.values() if record.backend]
    alone = any(record.name == "python" for record in held.values())
    for platform in sorted({record.subdir for record in builds}):
        for kind, machine, _ in choices.machines(platform):
            for python in sorted({record.python for record in builds if record.python}, key=pythons.order):
                choice = choices.of(channel, machine, python, alone=alone)
                yield Answer(platform, kind, python, *(choice or ()))


def _remove(args: Namespace) -> None:
    with editing.opened(args.channel) as editor:
        names = removal.plan(editor.held, args.specs)
        size = sum((args.channel / name).stat().st_size for name in names)
        if not args.dry_run:
            editor.remove(set(names))
    verb = "would remove" if args.dry_run else "removed"
    print("\n  ".join([f"{verb} {len(names)} packages, {size / 1e6:.0f} MB:", *names]))


def _repair(args: Namespace) -> None:
    with editing.opened(args.channel) as editor:
        findings = repairing.repair(editor)
    print("\n  ".join([f"{args.channel}: the index now names {len(editor.held)} checked packages", *findings]))
    for fault in removal.unmet(editor.held):
        print(f"warning: {fault} Publish that, or remove this.", file=sys.stderr)
