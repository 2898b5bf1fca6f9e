"""Changing a channel folder that people may be reading.

A file is whole and in place before an index names it, and leaves the index before it goes. What a killed command
left half done, the next one finishes.
"""

import json
import os
import shutil
import signal
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from jaxlib_recipe.errors import UsageError

from ..logged import STOP_SIGNALS, say
from ..toolenvs import tools
from . import index, patches, records, sharing
from .records import Record

_UNINDEXED = ".unindexed"
_REMOVING = ".removing"


def check_folder(channel: Path) -> None:
    if channel.exists() and not channel.is_dir():
        raise UsageError(f"{channel} is a file. Name a folder for the channel.")
    if records.is_subdir(channel.name):
        raise UsageError(f"conda takes a folder named {channel.name} for a part of a channel. Name the one above it.")


def check_exists(channel: Path) -> None:
    check_folder(channel)
    if not records.subdirs(channel):
        raise UsageError(f"{channel} is not a channel. Name the folder that holds noarch and linux-64.")


@dataclass
class Editor:
    channel: Path
    held: dict[str, Record]

    def add(self, packages: Mapping[str, Path]) -> None:
        """By SUBDIR/FILE. With none, it still brings the index up to date."""
        if not (packages or (self.channel / _UNINDEXED).exists() or not index.is_current(self.channel, self.held)):
            return
        with ExitStack() as until_indexed:
            with ExitStack() as renames:
                for name, path in packages.items():
                    sharing.folder((self.channel / name).parent, self.channel)
                    shutil.copyfile(path, renames.enter_context(sharing.writing(self.channel / name, self.channel)))
                until_indexed.enter_context(_uninterrupted())
                (self.channel / _UNINDEXED).unlink(missing_ok=True)
                (self.channel / _UNINDEXED).touch()
                if packages.keys() & records.listed(self.channel).keys():
                    self.unlist(packages)
            self.held |= {name: records.of_package(path) for name, path in packages.items()}
            self.reindex()

    def unlist(self, names: Collection[str], *, afresh: bool = False) -> None:
        self.held = {name: record for name, record in self.held.items() if name not in names}
        index.write(self.channel, self.held, afresh=afresh)

    def reindex(self) -> None:
        index.write(self.channel, self.held)
        (self.channel / _UNINDEXED).unlink(missing_ok=True)

    def remove(self, names: Collection[str]) -> None:
        with _uninterrupted():
            for folder in records.subdirs(self.channel):
                sharing.check_writable(folder, self.channel)
            with sharing.writing(self.channel / _REMOVING, self.channel) as scratch:
                scratch.write_text(json.dumps(sorted(names)), encoding="utf-8")
            self.unlist(names)
            for name in names:
                (self.channel / name).unlink()
            (self.channel / _REMOVING).unlink()


@contextmanager
def opened(channel: Path) -> Iterator[Editor]:
    patches.load()  # a slip in that file should stop us before the first write
    tools.ensure("conda-build", tools.BUILD)  # a first use downloads, which should not happen halfway
    channel.mkdir(parents=True, exist_ok=True)
    sharing.check_writable(channel, channel)
    if not os.access(channel / ".lock", os.W_OK):
        (channel / ".lock").unlink(missing_ok=True)
    turn = FileLock(channel / ".lock", mode=0o666)
    try:
        turn.acquire(timeout=2)
    except Timeout:
        say(f"waiting for another command that is changing {channel}")
        turn.acquire()
    try:
        for pattern in (".*.partial", "*/.*.partial", "*/.cache/.*.partial"):
            for leftover in channel.glob(pattern):
                leftover.unlink()
        editor = Editor(channel, records.of_channel(channel))
        if (channel / _REMOVING).exists():
            editor.remove(editor.held.keys() & json.loads((channel / _REMOVING).read_bytes()))
        yield editor
    finally:
        turn.release()


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """The renames and the index take a moment, and belong together."""
    before = {number: signal.signal(number, signal.SIG_IGN) for number in STOP_SIGNALS}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
