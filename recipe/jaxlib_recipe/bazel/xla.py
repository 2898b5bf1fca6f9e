"""An XLA in place of the one that the tree pins."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..errors import FeedstockError
from ..files import digest, is_litter, remove, sha256
from ..process import run


def _files(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """As Bazel sees them: through every link, but for its own links to its outputs, and for loops."""
    above |= {folder.resolve()}
    for path in sorted(folder.iterdir()):
        if path.name == ".git" or is_litter(path.name) or (path.name.startswith("bazel-") and path.is_symlink()):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not any(one.is_relative_to(path.resolve()) for one in above):
            yield from _files(path, above)


def content_id(root: Path) -> str:
    """Changes when any file does, and not when the folder moves."""
    return digest(*(f"{path.relative_to(root).as_posix()} {sha256(path)}" for path in _files(root)))


def patch(original: Path, copy: Path, patches: Sequence[str]) -> None:
    remove(copy)
    for path in _files(original):
        (target := copy / path.relative_to(original)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, target)
    for file in patches:
        run(
            ["git", "apply", "--ignore-whitespace", file],
            cwd=copy,
            env={**os.environ, "GIT_CEILING_DIRECTORIES": str(copy.parent)},  # inside a repository, it would skip
            failure=f"{file} does not apply to this XLA. Rebase it.",
        )


def _repositories(output_base: Path) -> list[Path]:
    """Its folder's name depends on Bazel's version, and on whether the tree uses WORKSPACE or bzlmod."""
    return [path for path in output_base.glob("external/xla*") if re.fullmatch(r"xla(\+|~|~override)?", path.name)]


def forget(output_base: Path) -> None:
    """So that in_use() sees what the next command takes, and not what an earlier one took."""
    for path in _repositories(output_base):
        remove(path)
        path.with_name(f"@{path.name}.marker").unlink(missing_ok=True)


def in_use(output_base: Path) -> Path:
    if len(found := _repositories(output_base)) != 1:
        raise FeedstockError(
            "This tree's build uses no repository named xla, so --src-xla and --xla-patch would have no effect. "
            "Leave them out, or adapt recipe/jaxlib_recipe/bazel/xla.py."
        )
    return found[0].resolve()
