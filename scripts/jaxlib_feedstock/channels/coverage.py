"""Whom a channel's packages leave out. A solver takes the newest version, and a CPU build fits every machine."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from rattler import Version

from jaxlib_recipe import pythons
from jaxlib_recipe.rows import Row
from jaxlib_recipe.vendors.base import Backend

from .records import Records


class Gap(NamedTuple):
    """A CPU build with no GPU build beside it, on a platform for which the channel has that GPU backend."""

    subdir: str
    release: str
    python: str
    backend: str
    has_older: bool  # so its users would lose the GPU by updating


class Fault(NamedTuple):
    what: str
    fix: str
    meanwhile: str = ""

    def __str__(self) -> str:
        return f"{self.what} {self.fix}"


def _backends(records: Records) -> dict[tuple[str, str, str], dict[str, Backend]]:
    """By platform, release and Python."""
    found: dict[tuple[str, str, str], dict[str, Backend]] = defaultdict(dict)
    for record in records.values():
        if record.backend:
            found[record.subdir, record.version, record.python][record.backend.name] = record.backend
    return found


def _has_cpu(backends: Mapping[str, Backend]) -> bool:
    return any(not one.own_projects for one in backends.values())


def gaps(records: Records) -> list[Gap]:
    """Of the backends that come unasked, one of lower priority also serves the machines of those above it."""
    builds = _backends(records)
    unasked = {key: [b for b in there.values() if b.own_projects and not b.on_request] for key, there in builds.items()}
    offered: dict[str, dict[str, Backend]] = defaultdict(dict)
    oldest: dict[tuple[str, str, str], Version] = {}
    for (subdir, release, python), backends in unasked.items():
        for one in backends:
            offered[subdir][one.name] = one
            oldest[subdir, python, one.name] = min(
                oldest.get((subdir, python, one.name), Version(release)), Version(release)
            )
    return sorted(
        Gap(subdir, release, python, name, oldest.get((subdir, python, name), Version(release)) < Version(release))
        for (subdir, release, python), there in builds.items()
        for name, backend in offered[subdir].items()
        if _has_cpu(there) and all(backend.priority < one.priority for one in unasked[subdir, release, python])
    )


def _unescorted(records: Records) -> set[tuple[str, str, str]]:
    """Where a build that must be asked for is the only one that fits a machine with no GPU."""
    builds = _backends(records).items()
    return {key for key, there in builds if any(one.on_request for one in there.values()) and not _has_cpu(there)}


def faults(before: Records, after: Records) -> Iterator[Fault]:
    """Those that `after` has and `before` lacks."""
    grouped: dict[tuple[str, str], list[Gap]] = defaultdict(list)
    known = {gap[:4] for gap in gaps(before)}
    for gap in (gap for gap in gaps(after) if gap[:4] not in known):
        grouped[gap.subdir, gap.release].append(gap)
    for (subdir, release), group in grouped.items():
        names, versions = (sorted({getattr(gap, key) for gap in group}) for key in ("backend", "python"))
        held = " Until then the index steers solvers to the older release." if any(g.has_older for g in group) else ""
        yield Fault(
            f"{release} for {subdir} has a CPU build and no {' or '.join(names)} build (Python {', '.join(versions)}), "
            "so GPU machines that take it get the CPU.",
            f"Add `build {' '.join(names)} --release {release} --platform {subdir}`.",
            held,
        )
    for subdir, release in sorted({key[:2] for key in _unescorted(after) - _unescorted(before)}):
        yield Fault(
            f"{release} for {subdir} has no CPU build, so those who pin it get another vendor's build unasked.",
            f"Add `build cpu --release {release} --platform {subdir}`.",
        )


def missing_pythons(records: Records, rows: Iterable[Row]) -> list[str]:
    """Those that the rows support and that the channel lacks for one of them."""
    present = {(one.subdir, one.version, one.backend.name, one.python) for one in records.values() if one.backend}
    missing = {
        python
        for row in rows
        for python in row.pythons
        if (row.platform, row.lock.version, row.backend.name, python) not in present
    }
    return sorted(missing, key=pythons.order)
