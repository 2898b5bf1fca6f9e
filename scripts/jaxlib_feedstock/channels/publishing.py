"""Adding packages to a channel folder that people may be reading."""

import filecmp
import json
import re
import shutil
import signal
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock

from jaxlib_recipe.errors import FeedstockError, UsageError
from jaxlib_recipe.files import digest, replacing

from ..toolenvs import tools
from . import coverage, index, patches, records
from .archives import read_info


def check_folder(channel: Path) -> None:
    if channel.exists() and not channel.is_dir():
        raise UsageError(f"{channel} is a file. Name a folder for the channel.")
    if channel.name == "noarch" or re.fullmatch(r"(linux|osx|win)-(32|64|aarch64|arm\w+|ppc64le|s390x)", channel.name):
        raise UsageError(f"conda takes a folder named {channel.name} for a part of a channel. Name the one above it.")


def content_id(package: Path) -> str:
    """Equal for two builds with the same files and metadata, though their archives differ in time stamps."""
    info = read_info(package, "index.json", "paths.json", "run_exports.json", "link.json")
    parsed = {name: json.loads(content) for name, content in info.items()}
    record = parsed["index.json"]
    record.pop("timestamp", None)
    for key in ("depends", "constrains"):
        record[key] = sorted(record.get(key, ()))
    return digest(json.dumps(parsed, sort_keys=True))


def add(channel: Path, packages: Mapping[str, Path], *, overwrite: bool, strict: bool = False) -> list[str]:
    """Add `packages`, keyed by SUBDIR/FILE, and return the names that were written.

    Files are whole and in place before an index names them. A killed run leaves at most files that no index
    names yet, and the next run indexes those.
    """
    patches.load()  # a slip in that file should stop us before the first write
    tools.ensure("conda-build", tools.BUILD)  # a first use downloads, which should not happen halfway
    channel.mkdir(parents=True, exist_ok=True)
    with FileLock(channel / ".lock"):
        for leftover in channel.glob("*/.*.partial"):
            leftover.unlink()
        new = [name for name, path in packages.items() if _must_write(channel / name, path, overwrite=overwrite)]
        _warn_of_gaps(channel, {name: packages[name] for name in new}, strict=strict)
        unfinished = channel / ".unindexed"
        indexed = all(index.names(channel, name) for name in packages) and index.has_current_patches(channel)
        if new or unfinished.exists() or not indexed:
            with ExitStack() as until_indexed:
                with ExitStack() as renames:
                    for name in new:
                        shutil.copyfile(packages[name], renames.enter_context(replacing(channel / name)))
                    until_indexed.enter_context(_uninterrupted())
                    unfinished.touch()
                index.write(channel)
                unfinished.unlink()
    return new


def _warn_of_gaps(channel: Path, new: Mapping[str, Path], *, strict: bool) -> None:
    before = records.of_channel(channel)
    found = list(coverage.warnings(before, before | {name: records.of_package(path) for name, path in new.items()}))
    if found and strict:
        raise FeedstockError("\n  ".join(["Nothing was added, because of --strict:", *found]))
    for text in found:
        print(f"warning: {text}", file=sys.stderr)


def _must_write(target: Path, package: Path, *, overwrite: bool) -> bool:
    if not target.exists():
        return True
    if filecmp.cmp(target, package, shallow=False):
        return False
    if not overwrite and content_id(target) != content_id(package):
        raise FeedstockError(
            f"{target} is already published with other content, so nothing was added. "
            "Raise `build` in recipe/meta.yaml and build again."
        )
    return overwrite


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """The renames and the index take a moment, and belong together."""
    before = {number: signal.signal(number, signal.SIG_IGN) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
