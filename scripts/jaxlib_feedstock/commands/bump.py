"""`bump`: lock releases, move the rows, and rerender."""

import re
from argparse import Namespace
from collections.abc import Mapping, Sequence

from packaging.version import InvalidVersion, Version

from jaxlib_recipe import locks
from jaxlib_recipe.errors import FeedstockError, UsageError
from jaxlib_recipe.locks import Lock, Source
from jaxlib_recipe.rows import Row, matrix, unfilled, waiting

from .. import ROOT
from ..bumping.locker import Locker
from ..bumping.pypi import PyPI
from ..rendering import generated

OLDEST = Version("0.4.38")


def run(args: Namespace) -> int:
    generated.require_checkout("bump")
    asked = args.version and _release(args.version)
    source = args.source and _known_source(args.source, asked)
    before = locks.load_all()
    locker = Locker(PyPI(args.index_url), matrix(before.values()))
    after = {**before, asked: locker.lock(asked, before.get(asked), source)} if asked else _newest(locker, before)
    locker.held_back += waiting(after.values(), asked) if asked else []
    changed = {version: lock for version, lock in after.items() if lock != before.get(version)}
    moves = _moves(matrix(before.values()), matrix(after.values()))

    for version, lock in changed.items():
        print(f"{'would lock' if args.check else 'locking'} {version}")
        older = [v for v in before if Version(v) <= Version(version)] or [*before][-1:]
        for line in _differences(before[older[0]], lock) if older else ():
            print(f"  {line}")
    for line in moves:
        print(line)
    locker.held_back += [f"{slot}: no locked release has its inputs" for slot in unfilled(matrix(after.values()))]
    for line in dict.fromkeys(locker.held_back):
        print(f"held back: {line}")
    if not changed:
        print("nothing newer" if not asked else f"{asked} is already locked")
    elif not args.check:
        files = {locks.path_of(v).relative_to(ROOT).as_posix(): lock.text().encode() for v, lock in changed.items()}
        generated.apply(generated.changes(after, files) if moves else files | generated.resolved_files(changed))
    return int(args.check and bool(changed))


def _release(text: str) -> str:
    """A .postN is a vendor's new upload of its plugin, and belongs to the release before the dot."""
    try:
        version = Version(text.removeprefix("jax-"))
    except InvalidVersion:
        raise UsageError(f"'{text}' is not a version. Write it like 0.12.1.") from None
    if version < OLDEST or version.is_prerelease:
        raise UsageError(f"{version} cannot be locked. Choose a final release from {OLDEST} on.")
    return version.base_version


def _known_source(text: str, version: str | None) -> Source:
    if not (version and (match := re.fullmatch(r"([0-9a-f]{64}):(\d+\.\d+\.\d+)", text.strip().lower()))):
        raise UsageError("--source needs a VERSION, and takes the archive's sha256, a colon and its Bazel version.")
    return Source(sha256=match[1], bazel=match[2])


def _newest(locker: Locker, before: Mapping[str, Lock]) -> dict[str, Lock]:
    """Walk down from the newest release until no row could move."""
    after = dict(before)
    for version in locker.releases(since=OLDEST):
        rows = matrix(after.values())
        if not locker.could_move(version, rows):
            continue
        try:
            candidate = {**after, version: locker.lock(version, before.get(version))}
        except locker.Incomplete as reason:
            locker.held_back.append(str(reason))
            continue
        locker.held_back += waiting(candidate.values(), version)
        if _moves(rows, matrix(candidate.values())):
            after = candidate
    if not after:
        raise FeedstockError("\n  ".join(["PyPI has no release that can be locked:", *locker.held_back]))
    return after


def _moves(before: Sequence[Row], after: Sequence[Row]) -> list[str]:
    def state(row: Row) -> str:
        return f"{row.lock.version} (Python {' '.join(row.pythons)})"

    was = {row.slot: state(row) for row in before}
    return [
        f"{row.slot}: {was.get(row.slot, 'new')} -> {state(row)}" for row in after if was.get(row.slot) != state(row)
    ]


def _differences(old: Lock, new: Lock) -> list[str]:
    def facts(lock: Lock) -> dict[str, str]:
        found = {"Pythons": " ".join(lock.pythons)}
        for name, project in lock.projects.items():
            found |= {
                f"{name} needs {dep}": spec or "any" for dep, spec in (project.requires | project.optional).items()
            }
        for name, versions in lock.source.toolchains.items() if lock.source else ():
            found |= {f"{name} compiles against {part}": version for part, version in versions.items()}
        found |= {f"{name} runs from CUDA": kit.oldest.cuda for name, kit in lock.toolkits.items() if kit.oldest}
        return found | {f"{name} cuDNN": " ".join(toolkit.cudnn.values()) for name, toolkit in lock.toolkits.items()}

    was = facts(old)
    return [f"{key}: {was.get(key, 'none')} -> {value}" for key, value in facts(new).items() if was.get(key) != value]
