"""The matrix: each row builds the newest release whose inputs are all locked."""

from collections.abc import Iterable
from dataclasses import dataclass

from . import locks
from .backends import Backend, catalog
from .errors import FeedstockError
from .locks import Lock, Wheel

NO_CUDNN = "none"  # the variant key cudnn_level of a row with no cuDNN
DEFAULT_ID = "default"  # the variant key bazel_settings when no setting changes the binaries


@dataclass(frozen=True, kw_only=True)
class Row:
    platform: str
    backend: Backend
    cudnn: str | None
    origin: str
    lock: Lock
    pythons: tuple[str, ...]

    @property
    def slot(self) -> str:
        """The row's place in the matrix, whichever release fills it."""
        return " ".join(
            filter(None, (self.platform, self.backend.name, self.cudnn and f"cudnn{self.cudnn}", self.origin))
        )

    def __str__(self) -> str:
        return f"{self.slot} {self.lock.version}"

    def locked_wheels(self) -> list[Wheel]:
        """What the row takes from the index. `jax` is pure Python, so both origins take it from there."""
        projects = ("jax", *self.backend.projects) if self.origin == "wheel" else ("jax",)
        found = (self.lock.wheel(name, self.platform, python) for name in projects for python in self.pythons)
        return list(dict.fromkeys(wheel for wheel in found if wheel))


def row_in(lock: Lock, platform: str, backend: Backend, cudnn: str | None, origin: str) -> Row | None:
    """The row as `lock` would fill it, or None if an input is not locked."""
    if cudnn and (backend.name not in lock.toolkits or cudnn not in lock.toolkits[backend.name].cudnn):
        return None
    if origin == "source" and not (lock.source and "jaxlib" in lock.projects):
        return None
    needed = ("jax", *backend.projects) if origin == "wheel" else ("jax",)
    pythons = tuple(py for py in lock.pythons if all(lock.wheel(name, platform, py) for name in needed))
    if not pythons:
        return None
    return Row(platform=platform, backend=backend, cudnn=cudnn, origin=origin, lock=lock, pythons=pythons)


def matrix(candidates: Iterable[Lock]) -> list[Row]:
    newest_first = sorted(candidates, key=lambda lock: locks.version_key(lock.version), reverse=True)
    rows = []
    for origin in ("wheel", "source"):
        for platform in catalog().platforms:
            for backend in catalog().backends.values():
                if platform not in backend.rows.get(origin, ()):
                    continue
                levels: list[str | None] = [*backend.cudnn] or [None]
                for cudnn in levels:
                    filled = (row_in(lock, platform, backend, cudnn, origin) for lock in newest_first)
                    if row := next(filter(None, filled), None):
                        rows.append(row)
    return rows


def parse(text: str) -> Row:
    """The row that meta.yaml names in JAXLIB_ROW."""
    platform, backend, cudnn, origin, version = text.split(",")
    lock = locks.load(locks.path_of(version))
    row = row_in(lock, platform, catalog().backends[backend], None if cudnn == NO_CUDNN else cudnn, origin)
    if row is None:
        raise FeedstockError(f"The lock of {version} lacks inputs for {text}. Run `scripts/feedstock rerender`.")
    return row
