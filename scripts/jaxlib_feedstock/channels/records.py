"""What the packages of a channel say of themselves, before any patch."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from fnmatch import fnmatchcase
from functools import cache, cached_property
from pathlib import Path

import rattler

from jaxlib_recipe.backends import catalog
from jaxlib_recipe.errors import FeedstockError
from jaxlib_recipe.vendors.base import Backend

from .archives import read_info

SECTIONS = {".conda": "packages.conda", ".bz2": "packages"}  # of repodata, by a file's suffix
UNPATCHED = "repodata_from_packages.json"


@cache
def spec(text: str) -> rattler.MatchSpec:
    return rattler.MatchSpec(text)


@cache
def spec_name(text: str) -> str:
    return name.normalized if (name := spec(text).name) else ""


@dataclass(frozen=True, kw_only=True)
class Record:
    name: str
    version: str
    build: str
    build_number: int = 0
    subdir: str = "noarch"
    depends: Sequence[str] = ()
    constrains: Sequence[str] = ()
    track_features: str = ""

    @staticmethod
    def of(said: Mapping[str, object]) -> "Record":
        """From index.json, or from an entry of repodata."""
        return Record(**{one.name: said[one.name] for one in fields(Record) if said.get(one.name)})  # type: ignore[arg-type]

    def place(self, file: str) -> str:
        """Its SUBDIR/FILE, in the format of `file`."""
        return (
            f"{self.subdir}/{self.name}-{self.version}-{self.build}.{'tar.bz2' if file.endswith('.bz2') else 'conda'}"
        )

    def matches(self, text: str) -> bool:
        if spec_name(text) != self.name or spec(text).subdir not in (None, self.subdir):
            return False
        return spec(text).matches(
            rattler.PackageRecord(
                self.name, self.version, rattler.BuildString(self.build), self.build_number, self.subdir
            )
        )

    @cached_property
    def python(self) -> str:
        """Of a jaxlib, by its build string."""
        return f"3.{found[1]}" if (found := re.search(r"_py3(\d+t?)_", self.build)) else ""

    @cached_property
    def backend(self) -> Backend | None:
        """Of a jaxlib. An older toolkit may have had another label."""
        backends = catalog().backends.values() if self.name == "jaxlib" else ()
        return next((one for one in backends if fnmatchcase(self.build, f"{one.name}*_py*")), None)


Records = Mapping[str, Record]  # by SUBDIR/FILE


def is_subdir(name: str) -> bool:
    return bool(re.fullmatch(r"noarch|(linux|osx|win)-(32|64|aarch64|arm\w+|ppc64(le)?|riscv64|s390x)", name))


def subdirs(channel: Path) -> list[Path]:
    return sorted(path for path in channel.glob("*") if is_subdir(path.name) and path.is_dir())


def files(channel: Path) -> Iterator[tuple[str, Path]]:
    """Every archive, sound or not, with its SUBDIR/FILE."""
    for folder in subdirs(channel):
        for path in sorted([*folder.glob("[!.]*.conda"), *folder.glob("[!.]*.tar.bz2")]):
            yield f"{folder.name}/{path.name}", path


def entries(repodata: bytes, subdir: str) -> dict[str, dict[str, object]]:
    """By SUBDIR/FILE. An index that cannot be read lists nothing."""
    try:
        listed = json.loads(repodata)
        return {
            f"{subdir}/{file}": dict(said) for key in SECTIONS.values() for file, said in listed.get(key, {}).items()
        }
    except (AttributeError, TypeError, ValueError):
        return {}


def listed(channel: Path, index: str = UNPATCHED) -> dict[str, dict[str, object]]:
    found: dict[str, dict[str, object]] = {}
    for folder in (folder for folder in subdirs(channel) if (folder / index).exists()):
        found |= entries((folder / index).read_bytes(), folder.name)
    return found


def of_package(path: Path) -> Record:
    try:
        record = Record.of(json.loads(read_info(path, "index.json")["index.json"]))
        if not is_subdir(record.subdir) or not re.fullmatch(r"[\w-]+/\w[\w.+!-]*", record.place(path.name)):
            raise ValueError(record)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise FeedstockError(f"{path} has no sound info/index.json. Download or build it again.") from error
    return record


def of_channel(channel: Path) -> dict[str, Record]:
    """From conda-index's last listing, and from the packages that have come or changed since. A file that cannot be
    opened, or is not under its own name, does not count."""
    known, found = listed(channel), {}
    written = {path.parent: path.stat().st_mtime for path in channel.glob(f"*/{UNPATCHED}")}
    for name, path in files(channel):
        try:
            said, status = known.get(name), path.stat()
            fresh = said and status.st_size == said.get("size") and status.st_mtime <= written[path.parent]
            record = Record.of(said) if said and fresh else of_package(path)
        except (FeedstockError, FileNotFoundError):
            continue
        if record.place(name) == name:
            found[name] = record
    return found
