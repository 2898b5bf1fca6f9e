"""What the packages of a channel say of themselves, before any patch."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from fnmatch import fnmatchcase
from pathlib import Path

from jaxlib_recipe.backends import catalog
from jaxlib_recipe.errors import FeedstockError
from jaxlib_recipe.vendors.base import Backend

from .archives import read_info

SECTIONS = {".conda": "packages.conda", ".bz2": "packages"}  # of repodata, by a file's suffix


@dataclass(frozen=True, kw_only=True)
class Record:
    name: str
    version: str
    build: str
    build_number: int = 0
    subdir: str = "noarch"
    constrains: Iterable[str] = ()
    track_features: str = ""

    @staticmethod
    def of(said: Mapping[str, object]) -> "Record":
        """From index.json, or from an entry of repodata."""
        return Record(**{one.name: said[one.name] for one in fields(Record) if said.get(one.name)})  # type: ignore[arg-type]

    @property
    def python(self) -> str:
        """Of a jaxlib, by its build string."""
        return f"3.{found[1]}" if (found := re.search(r"_py3(\d+t?)_", self.build)) else ""

    @property
    def backend(self) -> Backend | None:
        """Of a jaxlib. An older toolkit may have had another label."""
        backends = catalog().backends.values() if self.name == "jaxlib" else ()
        return next((one for one in backends if fnmatchcase(self.build, f"{one.name}*_py*")), None)


Records = Mapping[str, Record]  # by SUBDIR/FILE


def of_package(path: Path) -> Record:
    try:
        return Record.of(json.loads(read_info(path, "index.json")["index.json"]))
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise FeedstockError(f"{path} has no sound info/index.json. Download or build it again.") from error


def of_channel(channel: Path) -> dict[str, Record]:
    """From conda-index's last listing, and from the packages that have come or changed since."""
    found = {}
    for folder in sorted(channel.glob("*/")):
        listing = folder / "repodata_from_packages.json"
        try:
            listed, written = json.loads(listing.read_bytes()), listing.stat().st_mtime
        except (FileNotFoundError, ValueError):
            listed, written = {}, 0
        for path in [*folder.glob("[!.]*.conda"), *folder.glob("[!.]*.tar.bz2")]:
            said = listed.get(SECTIONS[path.suffix], {}).get(path.name)
            try:
                fresh = said and path.stat().st_mtime <= written
                found[f"{folder.name}/{path.name}"] = Record.of(said) if fresh else of_package(path)
            except FeedstockError:
                continue  # conda-index leaves it out too
    return found
