"""Stripping ELF files and pointing them at the environment's libraries."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from .. import binaries
from ..process import run
from ..vendors.base import Backend

_TOOLS = Path(sys.executable).parent  # the build environment's: PATH has the builder's own first


def relink(files: Sequence[Path], prefix: Path, backend: Backend | None, *, strip: bool) -> set[str]:
    """Rewrite the ELF files among `files`, and return the sonames that they take from the vendor's installation.

    `backend` is None for files that use no GPU library. Mach-O and PE files stay as upstream signed them.
    """
    elves = {path: binary for path in files if (binary := binaries.read(path, only="elf"))}
    if backend and not backend.relinked:
        elves = {}
    if strip and elves:
        # Before patchelf: strip can break the segments that patchelf adds.
        run([_TOOLS / "llvm-strip", "--strip-unneeded", *elves], failure="Cannot strip the wheel's libraries.")

    siblings = {path.name: path.parent for path in elves}
    for path, binary in elves.items():
        folders = [siblings[soname] for soname in binary.needed if soname in siblings]
        folders += [prefix / folder for folder in (backend.search_folders if backend else ["lib"])]
        rpath = [*dict.fromkeys(_from_origin(folder, path) for folder in folders)]
        rpath += backend.system_folders if backend else ()
        # DT_RPATH, since DT_RUNPATH would lose to another CUDA on LD_LIBRARY_PATH.
        run(
            [_TOOLS / "patchelf", "--force-rpath", "--set-rpath", ":".join(rpath), path],
            failure=f"Cannot relink {path.name}.",
        )
    return {name for binary in elves.values() for name in binary.needed if backend and backend.is_external(name)}


def _from_origin(folder: Path, library: Path) -> str:
    return f"$ORIGIN/{os.path.relpath(folder, library.parent)}".removesuffix("/.")
