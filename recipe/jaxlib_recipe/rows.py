"""The matrix: each row builds the newest release whose inputs are all locked."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self, get_args

from packaging.version import Version

from . import locks
from .backends import Platform, catalog
from .errors import FeedstockError
from .locks import Lock, Wheel
from .vendors.base import Backend, Origin

NO_CUDNN = "none"  # the variant key cudnn_level of a row with no cuDNN
DEFAULT_ID = "default"  # the variant key bazel_settings when no setting changes the binaries


class Slot(NamedTuple):
    """A place in the matrix, whichever release fills it."""

    platform: str
    backend: str
    cudnn: str | None
    origin: Origin

    def __str__(self) -> str:
        return " ".join(filter(None, (self.platform, self.backend, self.cudnn and f"cudnn{self.cudnn}", self.origin)))


@dataclass(frozen=True, kw_only=True)
class Row:
    platform: str
    backend: Backend
    cudnn: str | None
    origin: Origin
    lock: Lock
    pythons: tuple[str, ...]

    @property
    def slot(self) -> Slot:
        return Slot(self.platform, self.backend.name, self.cudnn, self.origin)

    def __str__(self) -> str:
        return f"{self.slot} {self.lock.version}"

    @property
    def system(self) -> Platform:
        return catalog().platforms[self.platform]

    @property
    def cudnn_tag(self) -> str:
        """As in a build string."""
        return f"_cudnn{self.cudnn.replace('.', '')}" if self.cudnn else ""

    def locked_wheels(self) -> list[Wheel]:
        found = (self.lock.wheel(name, self.platform, py) for name in _fetched(self.slot) for py in self.pythons)
        return list(dict.fromkeys(wheel for wheel in found if wheel))

    @staticmethod
    def from_environment() -> "Row":
        """The row that meta.yaml names, less the Pythons that JAXLIB_PYTHONS leaves out."""
        env = os.environ
        named = (env["JAXLIB_PLATFORM"], env["JAXLIB_BACKEND"], env["JAXLIB_CUDNN_LEVEL"], env["JAXLIB_ORIGIN"])
        for row in matrix([locks.load(locks.path_of(env["JAXLIB_RELEASE"]))]):
            if (row.platform, row.backend.name, row.cudnn or NO_CUDNN, row.origin) == named:
                return row.narrowed(env.get("JAXLIB_PYTHONS", ""))
        raise FeedstockError(
            f"The lock of {env['JAXLIB_RELEASE']} lacks inputs for {' '.join(named)}. Run `scripts/feedstock rerender`."
        )

    def narrowed(self, chosen: str) -> Self:
        """`chosen` is JAXLIB_PYTHONS. One setting may serve several rows, and name Pythons that this one lacks."""
        words = re.split(r"[\s,;]+", chosen.strip(" \t\r\n,;"))
        if words == [""]:
            return self
        pythons = tuple(python for python in self.pythons if python in words)
        if not pythons or not all(re.fullmatch(r"3\.\d\dt?", word) for word in words):
            raise FeedstockError(f"JAXLIB_PYTHONS is {chosen!r}. Valid for {self}: {', '.join(self.pythons)}.")
        return replace(self, pythons=pythons)


def _fetched(slot: Slot) -> tuple[str, ...]:
    """The projects that come as upstream's wheels. `jax` is pure Python, so it does for both origins."""
    return ("jax", *catalog().backends[slot.backend].projects) if slot.origin == "wheel" else ("jax",)


def slots() -> Iterator[Slot]:
    for origin in get_args(Origin):
        for platform in catalog().platforms:
            for backend in catalog().backends.values():
                if platform in backend.rows.get(origin, ()):
                    yield from (Slot(platform, backend.name, cudnn, origin) for cudnn in backend.levels or (None,))


def row_in(lock: Lock, slot: Slot) -> Row | None:
    """The row as `lock` would fill it, or None if an input is not locked."""
    platform, name, cudnn, origin = slot
    if cudnn and (name not in lock.toolkits or cudnn not in lock.toolkits[name].cudnn):
        return None
    backend = catalog().backends[name]
    pythons = tuple(py for py in lock.pythons if all(lock.wheel(project, platform, py) for project in _fetched(slot)))
    if origin == "source":
        if not lock.source or backend.toolchain(lock) is None:
            return None
        pythons = tuple(py for py in pythons if py in (lock.source.pythons or pythons))
    if not pythons:
        return None
    return Row(platform=platform, backend=backend, cudnn=cudnn, origin=origin, lock=lock, pythons=pythons)


def matrix(candidates: Iterable[Lock]) -> list[Row]:
    newest_first = sorted(candidates, key=lambda lock: Version(lock.version), reverse=True)
    filled = {slot: [row for lock in newest_first if (row := row_in(lock, slot))] for slot in slots()}
    every = [row for rows in filled.values() for row in rows]
    chosen = (next((row for row in rows if not _lacking(row, every)), None) for rows in filled.values())
    return [row for row in chosen if row]


def unfilled(rows: Iterable[Row]) -> list[Slot]:
    """What backends.yaml asks for and no lock has the inputs of."""
    filled = {row.slot for row in rows}
    return [slot for slot in slots() if slot not in filled]


def _lacking(row: Row, every: Sequence[Row]) -> list[str]:
    """The backends that come unasked move together, since a newer CPU build would win on every GPU machine.
    These are the ones that an older release has on the row's platform, and the row's own lacks."""
    if row.backend.on_request:
        return []
    peers = [one for one in every if (one.platform, one.origin) == (row.platform, row.origin)]
    peers = [one for one in peers if not one.backend.on_request]
    missing = {one.backend.name for one in peers} - {one.backend.name for one in peers if one.lock is row.lock}
    older = (
        one for one in peers if one.backend.name in missing and Version(one.lock.version) < Version(row.lock.version)
    )
    return sorted({one.backend.name for one in older})


def waiting(candidates: Iterable[Lock], release: str) -> list[str]:
    """Why rows that `release` could fill stay behind it."""
    every = [row for lock in candidates for row in matrix([lock])]
    reasons = (
        f"{row.platform} from {row.origin} stays behind {release}, which lacks {' and '.join(lacking)}"
        for row in every
        if row.lock.version == release and (lacking := _lacking(row, every))
    )
    return list(dict.fromkeys(reasons))
