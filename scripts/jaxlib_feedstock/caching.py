"""The folders of the user's cache. The launcher imports this, so it needs no third party until it is used."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from jaxlib_recipe.errors import FeedstockError, UsageError
from jaxlib_recipe.files import cache_dir, remove

DOWNLOADS = ("bytecode", "environments", "launcher", "packages", "repodata", "tool-packages", "tools", "wheels")
FOLDERS = (*DOWNLOADS, "archives", "bazel", "sources", "stages", "work")
_ELSEWHERE = "Set JAXLIB_FEEDSTOCK_CACHE to another folder."


def folder(name: str) -> Path:
    path = cache_dir() / name
    if wrong := sorted(set(str(path)) & set("'\"`$\n" + os.pathsep)):
        raise UsageError(f"conda-build's scripts cannot take the {wrong[0]!r} in {cache_dir()}. {_ELSEWHERE}")
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FeedstockError(f"Cannot make the cache {cache_dir()}: {error.strerror}. {_ELSEWHERE}") from error
    return path


def check_writable(name: str) -> None:
    if not os.access(folder(name), os.W_OK):
        raise FeedstockError(f"You may not write to the cache {cache_dir()}. {_ELSEWHERE}")


def in_use(path: Path) -> bool:
    """Whoever uses a folder holds PATH.lock."""
    from filelock import FileLock, Timeout

    try:
        with FileLock(f"{path}.lock", timeout=0):
            return False
    except Timeout:
        return True


@contextmanager
def scratch() -> Iterator[Path]:
    """Private to the user, and on the cache's file system so that environments are made of hard links. Those that
    a killed command left go first."""
    import secrets

    from filelock import FileLock

    check_writable("work")
    for old in folder("work").glob("[0-9a-f]" * 8):
        if old.is_dir() and not in_use(old):
            _discard(old)
    path = folder("work") / secrets.token_hex(4)
    with FileLock(f"{path}.lock"):
        path.mkdir(0o700)
        try:
            yield path
        finally:
            _discard(path)


def _discard(path: Path) -> None:
    with suppress(OSError):  # another command is at it too, or will try again
        remove(path)
        Path(f"{path}.lock").unlink()
