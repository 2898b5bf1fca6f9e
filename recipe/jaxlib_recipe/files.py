"""The user's cache folder, and small file operations. The launcher imports this, so it needs no third party."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import UsageError

_LITTER_ENDS = (
    "~",
    ".bak",
    ".orig",
    ".rej",
    ".swo",
    ".swp",
    ".DS_Store",
    "Thumbs.db",
    "__pycache__",
    ".ipynb_checkpoints",
)


def user_path(text: str) -> Path:
    """A path as someone typed it."""
    try:
        return Path(text).expanduser().absolute()
    except RuntimeError:
        raise UsageError(f"{text} starts with the home of a user who has none. Write the path in full.") from None


def cache_dir() -> Path:
    """Where tools, wheels and unfinished builds are kept. Deleting it loses nothing but time."""
    if chosen := os.environ.get("JAXLIB_FEEDSTOCK_CACHE"):
        return user_path(chosen)
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or user_path("~/.cache")
    return Path(base, "jaxlib-feedstock")


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(*texts: str) -> str:
    """A short name for a combination of values."""
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:12]


def files_under(root: Path) -> list[Path]:
    """Every file, and every symlink to one, in a fixed order."""
    return sorted(Path(folder, name) for folder, _, names in os.walk(root) for name in names)


def is_litter(name: str) -> bool:
    """What editors, file managers, merges and Python leave beside the files that people write."""
    return name.startswith((".#", "._", "#", "~$")) or name.endswith(_LITTER_ENDS)


def source_files(root: Path) -> list[Path]:
    """The files that people wrote, in a fixed order."""
    found = []
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name != ".git" and not is_litter(name)]
        folders[:] = [name for name in folders if not Path(folder, name, "noarch").is_dir()]  # a channel
        found += [Path(folder, name) for name in names if name != ".git" and not is_litter(name)]
    return sorted(found)


def copy_sources(root: Path, target: Path) -> None:
    for path in source_files(root):
        copy = target / path.relative_to(root)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(path.read_bytes())


def tree_digest(root: Path) -> str:
    """Changes when any file under `root` does, and not when the folder moves."""
    return digest(
        *(
            f"{path.relative_to(root).as_posix()} {sha256(path) if path.exists() else path.readlink()}"
            for path in source_files(root)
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


def remove(path: Path) -> None:
    """A file, a link or a folder, if it is there. Bazel leaves its folders read-only."""
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    for folder, _, _ in os.walk(path):
        Path(folder).chmod(0o700)
    shutil.rmtree(path)
