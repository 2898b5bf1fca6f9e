"""Permissions in a channel, whatever the umask: all who can enter its folder may read, and the folder's group may
write if it may write to the folder."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from jaxlib_recipe.errors import FeedstockError
from jaxlib_recipe.files import replacing


def share(path: Path, channel: Path) -> None:
    """Only a file's owner may, and only with a group of their own."""
    root = channel.stat()
    with suppress(OSError):
        if os.name == "posix" and root.st_mode & stat.S_IWGRP:
            os.chown(path, -1, root.st_gid)
    with suppress(OSError):
        path.chmod(
            0o755 | root.st_mode & (stat.S_IWGRP | stat.S_ISGID)
            if path.is_dir()
            else 0o644 | root.st_mode & stat.S_IWGRP
        )


def folder(path: Path, channel: Path) -> None:
    path.mkdir(exist_ok=True)
    share(path, channel)
    check_writable(path, channel)


def check_writable(path: Path, channel: Path) -> None:
    if not os.access(path, os.W_OK):
        raise FeedstockError(f"You may not write to {path}. Its owner can let a group publish: chmod -R g+w {channel}")


@contextmanager
def writing(path: Path, channel: Path) -> Iterator[Path]:
    with replacing(path) as scratch:
        yield scratch
        share(scratch, channel)
