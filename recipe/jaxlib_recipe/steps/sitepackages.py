"""Putting a wheel into site-packages as a conda package should have it."""

import base64
import csv
import py_compile
from collections.abc import Iterator
from pathlib import Path

import installer
from installer.destinations import SchemeDictionaryDestination
from installer.sources import WheelContentElement, WheelFile
from installer.utils import SCHEME_NAMES

from ..files import files_under, sha256


def site_packages(prefix: Path, platform: str, python: str) -> Path:
    return prefix / ("Lib" if platform.startswith("win") else f"lib/python{python}") / "site-packages"


class _WithoutLibraries(WheelFile):
    def get_contents(self) -> Iterator[WheelContentElement]:
        return (element for element in super().get_contents() if not element[0][0].endswith(".so"))


def install(wheel: Path, site: Path, *, libraries: bool = True) -> Path:
    """Unpack `wheel` into `site`, and return its dist-info folder."""
    destination = SchemeDictionaryDestination(
        dict.fromkeys(SCHEME_NAMES, str(site)), interpreter="python", script_kind="posix"
    )
    with (WheelFile if libraries else _WithoutLibraries).open(wheel) as source:
        installer.install(source, destination, {"INSTALLER": b"conda\n"})
        return site / source.dist_info_dir


def recorded(dist_info: Path) -> list[Path]:
    with (dist_info / "RECORD").open(newline="", encoding="utf-8") as record:
        return [dist_info.parent / line[0] for line in csv.reader(record)]


def rewrite_record(dist_info: Path, files: list[Path]) -> None:
    """Make RECORD true again after files were stripped, added or moved."""
    record = dist_info / "RECORD"
    with record.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        for path in sorted(filter(Path.exists, files), key=lambda path: path.parts):  # Windows would ignore case
            hashed = base64.urlsafe_b64encode(bytes.fromhex(sha256(path))).rstrip(b"=").decode()
            facts = ("", "") if path == record else (f"sha256={hashed}", path.stat().st_size)
            writer.writerow((path.relative_to(dist_info.parent).as_posix(), *facts))


def write_bytecode(folder: Path, prefix: Path) -> None:
    """Bytecode that holds neither a time nor a build path, and is the same from any build platform."""
    for path in files_under(folder):
        if path.suffix == ".py":
            shown, mode = path.relative_to(prefix).as_posix(), py_compile.PycInvalidationMode.CHECKED_HASH
            py_compile.compile(str(path), dfile=shown, invalidation_mode=mode)
