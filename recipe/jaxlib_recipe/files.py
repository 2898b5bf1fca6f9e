"""The user's cache folder, and small file operations. The launcher imports this, so it needs no third party."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def cache_dir() -> Path:
    """Where tools, wheels and unfinished builds are kept. Deleting it loses nothing but time."""
    if chosen := os.environ.get("JAXLIB_FEEDSTOCK_CACHE"):
        return Path(chosen).expanduser().absolute()
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache"
    return Path(base, "jaxlib-feedstock")


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(*texts: str) -> str:
    """A short name for a combination of values."""
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:12]


def files_under(root: Path) -> list[Path]:
    """Every file and symlink, in a fixed order, less git's and Python's own."""
    found = []
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name not in (".git", "__pycache__")]
        found += [Path(folder, name) for name in names if name != ".git"]
    return sorted(found)


def tree_digest(root: Path) -> str:
    """Changes when any file under `root` does, and not when the folder moves."""
    return digest(
        *(
            f"{path.relative_to(root).as_posix()} {sha256(path) if path.exists() else path.readlink()}"
            for path in files_under(root)
        )
    )


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` in one step, and only if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")
