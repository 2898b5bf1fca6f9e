"""An unpacked package, as the rules see it."""

import json
import mmap
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from rattler.exceptions import InvalidMatchSpecError

from .. import binaries
from ..backends import catalog
from ..binaries import Binary
from ..errors import FeedstockError
from ..files import files_under
from ..vendors.base import Backend
from . import specs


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
                depends=specs.by_name(index.get("depends", ())),
                constrains=specs.by_name(index.get("constrains", ())),
                files=files,
                relocated={entry["_path"] for entry in listed if "prefix_placeholder" in entry},
                binaries={path: binary for path in files if (binary := binaries.read(root / path))},
                built_against=dict(json.loads(facts.read_bytes()).get("built_against", {})) if facts.exists() else {},
            )
        except binaries.UnreadableBinaryError as error:
            raise FeedstockError(f"In {label}, {error}. Download or build the package again.") from error
        except (
            AttributeError,
            FileNotFoundError,
            InvalidMatchSpecError,
            KeyError,
            RecursionError,
            TypeError,
            ValueError,
        ) as error:
            raise FeedstockError(
                f"{label} lacks a conda package's info/index.json and info/paths.json, or they are damaged "
                f"({type(error).__name__}). Download or build the package again."
            ) from error

    @property
    def backend(self) -> Backend | None:
        return next((row for row in catalog().backends.values() if self.name in row.own_projects), None)

    def admits_older(self, name: str, floor: str) -> bool:
        return specs.admits_older(self.depends.get(name, ()), floor)

    def mentions(self, path: str, texts: Iterable[str]) -> list[str]:
        """Those of `texts` that the file holds."""
        file = self.root / path
        if file.is_symlink() or not file.stat().st_size:
            return []
        with file.open("rb") as opened, mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ) as content:
            return [text for text in texts if content.find(text.encode()) >= 0]
