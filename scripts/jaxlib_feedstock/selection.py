"""From what the user typed to rows of the matrix."""

import platform as machine
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace

from jaxlib_recipe import locks
from jaxlib_recipe.backends import catalog
from jaxlib_recipe.errors import UsageError
from jaxlib_recipe.rows import Row, matrix
from jaxlib_recipe.vendors.base import Origin


def this_platform() -> str:
    system = {"darwin": "osx", "win32": "win"}.get(sys.platform, sys.platform)
    arch = machine.machine().lower()
    return f"{system}-{'64' if arch in ('x86_64', 'amd64') else arch}"


def _refuse(what: str, valid: Iterable[str], hint: str = "") -> UsageError:
    return UsageError(f"{what}. Valid: {', '.join(dict.fromkeys(valid)) or 'none'}.{hint}")


def python_names(typed: Sequence[str]) -> list[str]:
    """3.12, py312, cp314t and 3.12,3.13 all read."""
    words = (word for text in typed for word in text.replace(",", " ").split())
    return list(dict.fromkeys(re.sub(r"^(?:python|py|cp)?3\.?(\d+t?)$", r"3.\1", word) for word in words))


def cudnn_name(typed: str) -> str:
    return re.sub(r"^(?:cudnn)?(9)\.?(\d+)$", r"\1.\2", typed)


def backend_names(typed: Sequence[str]) -> list[str]:
    return [name for text in typed for name in text.replace(",", " ").split()]


def select(
    backends: Sequence[str],
    *,
    platform: str | None = None,
    origin: Origin = "wheel",
    release: str | None = None,
    cudnn: str | None = None,
    pythons: Sequence[str] = (),
) -> list[Row]:
    """The chosen rows, narrowed to the chosen Pythons. `all` takes what fits; a named backend must fit."""
    known = catalog()
    backends = backend_names(backends)
    named = [name for name in backends if name != "all"]
    if not backends or any(name not in known.backends for name in named):
        raise _refuse(f"Unknown backend in '{' '.join(backends)}'", [*known.backends, "all"])
    platform = platform or this_platform()
    if platform not in known.platforms:
        raise _refuse(f"Unknown platform {platform}", known.platforms)
    locked = locks.load_all()
    release = release and release.removeprefix("v")
    if release and release not in locked:
        raise _refuse(f"Release {release} is not locked", locked, " `bump VERSION` locks another.")

    offered = [
        row
        for row in matrix([locked[release]] if release else locked.values())
        if (row.platform, row.origin) == (platform, origin)
    ]
    rows = [row for row in offered if row.backend.name in named or ("all" in backends and row.backend.in_all)]
    missing = [name for name in named if name not in {row.backend.name for row in rows}]
    if missing or not rows:
        what = " ".join(["No", *missing[:1], f"build for {platform} from {origin}"])
        valid = (row.backend.name for row in offered)
        unlocked = missing and platform in known.backends[missing[0]].rows.get(origin, ())
        hint = " Its inputs are not locked: `bump` locks them once it can." if unlocked else " `list` shows every row."
        raise _refuse(what + (f" at {release}" if release else ""), valid, hint)

    if cudnn:
        cudnn = cudnn_name(cudnn)
        with_cudnn = [row for row in rows if row.cudnn]
        for group in [with_cudnn, *([row for row in with_cudnn if row.backend.name == name] for name in named)]:
            if (group or not with_cudnn) and cudnn not in {row.cudnn for row in group}:
                names = ", ".join(dict.fromkeys(row.backend.name for row in group or rows))
                raise _refuse(f"No cuDNN {cudnn} build of {names}", (row.cudnn or "" for row in group))
        rows = [row for row in rows if row.cudnn in (None, cudnn)]

    if wanted := python_names(pythons):
        for python in wanted:
            lacking = [row for row in rows if python not in row.pythons]
            if lacking and (len(lacking) == len(rows) or any(row.backend.name in named for row in lacking)):
                row = lacking[0]
                others = [version for version, lock in locked.items() if python in lock.pythons and lock != row.lock]
                hint = f" For {python}, try --release {others[0]}." if others else ""
                raise _refuse(f"No Python {python} build of {row.backend.name} {row.lock.version}", row.pythons, hint)
        rows = [replace(row, pythons=tuple(py for py in row.pythons if py in wanted)) for row in rows]
    return [row for row in rows if row.pythons]


def with_companions(rows: Sequence[Row], *, every_backend: bool, cudnn: str | None = None) -> list[Row]:
    """Where a release has only builds that must be asked for, pinning that release gives one unasked. So each brings
    the release's CPU build and, with `every_backend`, all that come unasked. They are from wheels, which is quick."""
    found = list(rows)
    level = cudnn and cudnn_name(cudnn)
    for row in (row for row in rows if row.backend.on_request):
        for other in matrix([row.lock]):
            if (other.platform, other.origin) != (row.platform, "wheel") or other.backend.on_request:
                continue
            if (other.backend.own_projects and not every_backend) or (level and other.cudnn not in (None, level)):
                continue
            same = (one for one in found if (one.slot[:3], one.lock) == (other.slot[:3], other.lock))
            taken = {python for one in same for python in one.pythons}
            if pythons := tuple(py for py in other.pythons if py in row.pythons and py not in taken):
                found.append(replace(other, pythons=pythons))
    return found
