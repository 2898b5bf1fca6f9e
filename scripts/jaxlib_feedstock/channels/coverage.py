"""Whom a channel's packages leave out. A solver takes the newest version, and a CPU build fits every machine."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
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


def gaps(records: Records) -> list[Gap]:
    """Of the backends that come unasked, one of lower priority also serves the machines of those above it."""
    builds: dict[str, list[tuple[str, str, Backend]]] = defaultdict(list)
    for record in records.values():
        if (backend := record.backend) and not backend.on_request:
            builds[record.subdir].append((record.version, record.python, backend))
    found = []
    for subdir, listed in builds.items():
        gpu = {(release, python, one.name): one.priority for release, python, one in listed if one.own_projects}
        for release, python in {(release, python) for release, python, one in listed if not one.own_projects}:
            served = [priority for key, priority in gpu.items() if key[:2] == (release, python)]
            unserved = [key for key, priority in gpu.items() if all(priority < other for other in served)]
            for name in {key[2] for key in unserved}:
                older = any(key[1:] == (python, name) and Version(key[0]) < Version(release) for key in unserved)
                found.append(Gap(subdir, release, python, name, older))
    return sorted(found)


def warnings(before: Records, after: Records) -> Iterator[str]:
    """For the gaps that `after` opens."""
    grouped: dict[tuple[str, str], list[Gap]] = defaultdict(list)
    for gap in sorted(set(gaps(after)) - set(gaps(before))):
        grouped[gap.subdir, gap.release].append(gap)
    for (subdir, release), group in grouped.items():
        names, versions = (sorted({getattr(gap, key) for gap in group}) for key in ("backend", "python"))
        held = " Until then the index steers solvers to the older release." if any(g.has_older for g in group) else ""
        yield (
            f"{release} for {subdir} has a CPU build and no {' or '.join(names)} build (Python {', '.join(versions)}), "
            f"so GPU machines that take it get the CPU. Add `build {' '.join(names)} --release {release} "
            f"--platform {subdir}`.{held}"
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
