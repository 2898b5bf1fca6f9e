"""Getting locked wheels by name, through the user's own pip settings."""

import os
import sys
import tempfile
from pathlib import Path

from packaging.utils import parse_wheel_filename

from . import pip_settings
from .errors import FeedstockError
from .files import cache_dir, sha256
from .locks import Wheel
from .process import run


def cache_path(wheel: Wheel) -> Path:
    return cache_dir() / "wheels" / wheel.sha256[:16] / wheel.file


def cached(wheel: Wheel) -> Path | None:
    """The cached copy, if it still has the locked hash."""
    path = cache_path(wheel)
    return path if path.is_file() and sha256(path) == wheel.sha256 else None


def fetch(wheel: Wheel) -> Path:
    """A file with the locked hash, downloaded only if the cache has none."""
    if path := cached(wheel):
        return path
    print(f"fetching {wheel.file} ({wheel.size / 1e6:.0f} MB)", flush=True)
    path = cache_path(wheel)
    path.parent.mkdir(parents=True, exist_ok=True)
    name, version, _, tags = parse_wheel_filename(wheel.file)
    tag = min(tags, key=str)
    # A py3 wheel suits any Python, but pip still compares its Requires-Python with the one that we name.
    python = tag.interpreter.removeprefix("cp") if tag.interpreter.startswith("cp") else "399"
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        wanted = Path(scratch, "wanted.txt")
        wanted.write_text(f"{name}=={version} --hash=sha256:{wheel.sha256}\n", encoding="utf-8")
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--no-cache-dir", "--only-binary=:all:"]
        target = [f"--platform={tag.platform}", f"--abi={tag.abi}", f"--python-version={python}"]
        run(
            [*pip, *target, "--require-hashes", "--requirement", wanted, "--dest", scratch],
            env=os.environ | pip_settings.variables(),
            failure=f"Cannot fetch {wheel.file} with the sha256 in its release lock. Check your pip index settings. "
            "If the hashes differ, the index or the lock has been altered: find out which before you build.",
        )
        if not Path(scratch, wheel.file).exists():
            raise FeedstockError(f"The locked sha256 of {wheel.file} is another file's. Restore the lock from git.")
        Path(scratch, wheel.file).replace(path)
    return path
