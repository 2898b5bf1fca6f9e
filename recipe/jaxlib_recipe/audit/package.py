"""An unpacked package, as the rules see it."""

import json
import mmap
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

from .. import binaries, yamlfile
from ..backends import Backend, catalog
from ..binaries import Binary
from ..errors import FeedstockError
from ..files import files_under
from ..locks import version_key


@cache
def policy() -> dict[str, Any]:
    return yamlfile.load(Path(__file__).with_name("policy.yaml"))


def floor_of(specs: Iterable[str]) -> tuple[int, ...]:
    """The lowest version that all of `specs` admit. They are conda's or pip's, less the name."""
    floors = [
        min(
            max(map(version_key, re.findall(r"(?:^|,)(?:>=?|==?|~=)?(\d[\d.]*)", option)), default=())
            for option in options
        )
        for spec in specs
        if (options := spec.partition(" ")[0].split("|"))
    ]
    return max(floors, default=())


def at_least(floor: tuple[int, ...], needed: tuple[int, ...]) -> bool:
    return floor + (0,) * len(needed) >= needed


@dataclass(frozen=True, kw_only=True)
class Package:
    root: Path
    name: str
    build: str
    subdir: str
    noarch: bool
    depends: dict[str, list[str]]
    constrains: dict[str, list[str]]
    files: list[str]
    relocated: set[str]  # conda rewrites the prefix in these on installing
    binaries: dict[str, Binary]
    built_against: dict[str, str]

    @classmethod
    def open(cls, root: Path, label: str) -> Self:
        paths = [path.relative_to(root).as_posix() for path in files_under(root)]
        files = [path for path in paths if not path.startswith("info/")]
        try:
            index = json.loads((root / "info/index.json").read_bytes())
            listed = json.loads((root / "info/paths.json").read_bytes())["paths"]
            facts = root / "share" / index["name"] / "build.json"
            return cls(
                root=root,
                name=index["name"],
                build=index["build"],
                subdir=index["subdir"],
                noarch=bool(index.get("noarch")),
                depends=_by_name(index.get("depends", ())),
                constrains=_by_name(index.get("constrains", ())),
                files=files,
                relocated={entry["_path"] for entry in listed if "prefix_placeholder" in entry},
                binaries={path: binary for path in files if (binary := binaries.read(root / path))},
                built_against=dict(json.loads(facts.read_bytes()).get("built_against", {})) if facts.exists() else {},
            )
        except binaries.UnreadableBinaryError as error:
            raise FeedstockError(f"In {label}, {error}. Download or build the package again.") from error
        except (AttributeError, FileNotFoundError, KeyError, RecursionError, TypeError, ValueError) as error:
            raise FeedstockError(
                f"{label} lacks a conda package's info/index.json and info/paths.json, or they are damaged "
                f"({type(error).__name__}). Download or build the package again."
            ) from error

    @property
    def backend(self) -> Backend | None:
        return next((row for row in catalog().backends.values() if self.name in (row.plugin, row.pjrt)), None)

    def floor(self, name: str) -> tuple[int, ...]:
        return floor_of(self.depends.get(name, ()))

    def mentions(self, path: str, texts: Iterable[str]) -> list[str]:
        """Those of `texts` that the file holds."""
        file = self.root / path
        if file.is_symlink() or not file.stat().st_size:
            return []
        with file.open("rb") as opened, mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ) as content:
            return [text for text in texts if content.find(text.encode()) >= 0]


def _by_name(specs: Iterable[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for spec in specs:
        name, _, rest = spec.partition(" ")
        found.setdefault(name, []).append(rest)
    return found
