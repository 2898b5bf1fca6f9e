"""Where packages wait until they have passed. It outlives a failed build, so the next one carries on."""

import json
import shutil
import time
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from jaxlib_recipe import RECIPE, locks, resolved
from jaxlib_recipe.errors import FeedstockError
from jaxlib_recipe.files import digest, sha256, source_files, tree_digest, write_text
from jaxlib_recipe.rows import Row

from .. import caching, logged
from ..channels import patches
from ..toolenvs import tools

MAX_RECIPE_BYTES = 2 << 20
KEEP_SECONDS = 2 * 24 * 3600
QUICK, SMALLEST = 9, 22  # levels of zstd. 22 has a window of 128 MiB, the most that every installer reads


@dataclass(frozen=True)
class Stage:
    """Packages are named SUBDIR/FILE."""

    root: Path
    zstd_level: int = QUICK

    @property
    def recipe(self) -> Path:
        """A copy, so that an edit during a long build cannot reach half of the packages."""
        return self.root / "recipe"

    @property
    def channel(self) -> Path:
        return self.root / "channel"

    def log(self, name: str) -> Path:
        return self.root / "logs" / f"{name.replace(' ', '_').replace('/', '_')}.log"

    def packages_of(self, row: Row, settings_id: str) -> list[str] | None:
        """None unless the row was built to the end."""
        record = self._record(row, settings_id)
        names: list[str] | None = json.loads(record.read_bytes()) if record.exists() else None
        return names if names and all((self.channel / name).exists() for name in names) else None

    def remember(self, row: Row, settings_id: str, names: Sequence[str]) -> None:
        write_text(self._record(row, settings_id), json.dumps(names))

    def _record(self, row: Row, settings_id: str) -> Path:
        return self.root / "rows" / digest(str(row), *row.pythons, settings_id, row.lock.text())

    def take(self, folder: Path) -> None:
        """Move in the whole packages that a builder left, unless another row got there first."""
        for package in folder.glob("*/*.conda"):
            target = self.channel / package.parent.name / package.name
            if zipfile.is_zipfile(package) and not target.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                for stale in self.root.glob(f"passed/*/{package.parent.name}/{package.name}"):
                    stale.unlink()
                write_text(self._digest(target), sha256(package))
                shutil.move(package, target)

    def _digest(self, package: Path) -> Path:
        return self.root / "digests" / package.parent.name / package.name

    def drop_changed(self) -> None:
        """What a package passed holds only for the bytes that were built."""
        for package in self.channel.glob("*/*.conda"):
            known = self._digest(package)
            if not known.exists() or known.read_bytes() != sha256(package).encode():
                logged.say(f"{package.name} was damaged in the cache, and will be built again")
                package.unlink()

    def passed(self, check: str, name: str) -> bool:
        return (self.root / "passed" / check / name).exists()

    def mark(self, check: str, name: str) -> None:
        write_text(self.root / "passed" / check / name, "")

    def use_lock(self, lock: locks.Lock) -> None:
        """Forget the release's packages if they were built from another lock. Its values are resolved here and now,
        so that a build needs no `rerender` first."""
        copy = self.recipe / locks.path_of(lock.version).relative_to(RECIPE)
        if not copy.exists() or copy.read_text(encoding="utf-8") != lock.text():
            for version in {lock.version, *(project.version for project in lock.projects.values())}:
                for package in self.channel.glob(f"*/*-{version}-*.conda"):
                    package.unlink()
            write_text(copy, lock.text())
        write_text(self.recipe / resolved.path_of(lock.version).relative_to(RECIPE), resolved.text(lock))


@contextmanager
def opened(builder: str, rows: Sequence[Row], *, smallest: bool = False) -> Iterator[Stage]:
    """The stage of this exact recipe and builder. The locks are left out of its name: each covers one release.
    Each origin has its own, so that hours of compiling keep no other build waiting."""
    files = [path for path in source_files(RECIPE) if path.parent not in (locks.RELEASES, resolved.FOLDER)]
    files = [path for path in files if path != patches.FILE]  # it changes no package
    if sum(path.stat().st_size for path in files) > MAX_RECIPE_BYTES:
        raise FeedstockError(
            f"{RECIPE} is over the limit of {MAX_RECIPE_BYTES >> 20} MiB, and conda-build stores it in every package. "
            f"Move {max(files, key=lambda path: path.stat().st_size)} out of it."
        )
    recipe = [f"{path.relative_to(RECIPE).as_posix()} {sha256(path)}" for path in files]
    caching.check_writable("stages")
    stages = caching.folder("stages")
    level = SMALLEST if smallest else QUICK
    name = digest(builder, rows[0].origin, str(level), *tools.BUILD, tree_digest(tools.WORKERS), *recipe)
    stage = Stage(stages / name, level)
    turn = FileLock(f"{stage.root}.lock")
    try:
        turn.acquire(timeout=0)
    except Timeout:
        logged.say("waiting for another build of this recipe to finish")
        turn.acquire()
    try:
        for path in files:
            copy = stage.recipe / path.relative_to(RECIPE)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
        for lock in {row.lock.version: row.lock for row in rows}.values():
            stage.use_lock(lock)
        stage.drop_changed()
        stage.root.touch()
        _prune(stages)
        yield stage
    finally:
        turn.release()


def _prune(stages: Path) -> None:
    for old in stages.iterdir():
        if old.is_dir() and time.time() - old.stat().st_mtime > KEEP_SECONDS:
            try:
                with FileLock(f"{old}.lock", timeout=0):
                    shutil.rmtree(old, ignore_errors=True)
            except Timeout:
                continue
