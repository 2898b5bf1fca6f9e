"""build.sh: the one step in which the two origins differ. It leaves a Handover in the work folder."""

import os
import re
import sys
import zipfile
from pathlib import Path, PurePosixPath

from .. import resolved
from ..errors import guarded
from ..fetch import fetch
from ..files import write_text
from ..rows import Row
from . import inherited
from .handover import Handover


def main() -> None:
    inherited.restore()
    work, row = Path(os.environ["SRC_DIR"]), Row.from_environment()
    resolved.check_current(row.lock)
    handover = Handover(
        platform=row.platform,
        backend=row.backend.name,
        wheels=[str(fetch(wheel)) for wheel in row.locked_wheels()],
    )
    if row.origin == "source":
        from ..bazel.in_recipe import build_wheels

        handover = build_wheels(row, work, handover)

    for project in ("jax", "jaxlib"):
        _copy_licences(handover.wheel(project), work / "licenses" / project)
    if terms := row.backend.terms:
        _copy_licences(handover.wheel(row.backend.plugin), folder := work / "licenses" / row.backend.plugin)
        write_text(folder / "TERMS.txt", f"{terms.notice}\n")
        print(terms.notice)
    handover.save(work)


def _copy_licences(wheel: Path, folder: Path) -> None:
    """The GPU wheels have no licence file. jaxlib's covers their JAX and XLA code, not what they link statically."""
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(wheel) as archive:
        for name in archive.namelist():
            if re.fullmatch(r"[^/]+/(licenses/)?(LICENSE|AUTHORS|THIRD_PARTY_NOTICES)[^/]*", name):
                (folder / PurePosixPath(name).name).write_bytes(archive.read(name))


if __name__ == "__main__":
    sys.exit(guarded(main))
