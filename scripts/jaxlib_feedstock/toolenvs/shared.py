"""What both the tool and its workers need to keep environments. The workers cannot import the rest of the tool."""

import json
import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

if TYPE_CHECKING:
    import rattler

RELAY = "JAXLIB_FEEDSTOCK_RELAY"  # see network.py
OFFLINE = "JAXLIB_FEEDSTOCK_OFFLINE"  # "only" or "first": how far the cache serves before the network does
_SEAL = ".ready"


def seal(folder: Path) -> None:
    """Mark a folder as finished, with a list of its files."""
    lines = [str(folder)]
    for parent, _, names in os.walk(folder):
        lines += [] if parent.endswith("__pycache__") else [f"{parent}/{name}" for name in names]
    (folder / _SEAL).write_text("\n".join([*lines, _SEAL]), encoding="utf-8")


def is_whole(folder: Path) -> bool:
    """It is sealed, has not moved, and has lost no file to a cleaner of scratch space."""
    lines = (folder / _SEAL).read_text(encoding="utf-8").split("\n") if (folder / _SEAL).exists() else [""]
    return (lines[0], lines[-1]) == (str(folder), _SEAL) and all(map(os.path.lexists, lines[1:-1]))


def is_unpacked(package: Path) -> bool:
    """Whether an unpacked conda package still has every file."""
    try:
        listed = json.loads((package / "info/paths.json").read_bytes())["paths"]
    except (OSError, ValueError):
        return False
    return all(os.path.lexists(f"{package}/{name}") for name in ("info/index.json", *(one["_path"] for one in listed)))


def folder_of(record: "rattler.RepoDataRecord", cache: Path) -> Path:
    return cache / f"{record.name.normalized}-{record.version}-{record.build}"


def drop_damaged(packages: Iterable[Path]) -> None:
    """Installers trust their caches, and fetch only what is absent."""
    for package in packages:
        if package.is_dir() and not is_unpacked(package):
            shutil.rmtree(package, ignore_errors=True)


def client(channels: Iterable[str], relay: str) -> "rattler.Client | None":
    import rattler
    from rattler.networking import MirrorMiddleware

    remote = {url.rstrip("/") for url in channels if relay and url.startswith("http")}
    mirrors = MirrorMiddleware({f"{url}/": [f"{relay}/{quote(url, safe='')}/"] for url in remote})
    return rattler.Client([mirrors]) if remote else None
