"""Ratios, each against a baseline that is measured in the same run. docs/benchmark.md explains them."""

import subprocess
import sys
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import psutil

from jaxlib_recipe.errors import FeedstockError
from jaxlib_recipe.files import cache_dir
from jaxlib_recipe.process import Command

from .. import ROOT
from ..caching import DOWNLOADS

FEEDSTOCK = (sys.executable, str(ROOT / "scripts" / "feedstock"))


@dataclass(frozen=True)
class Figure:
    what: str
    ours: float
    baseline: float
    unit: str
    target: str

    def __str__(self) -> str:
        values = (
            f"{self.ours:.3g} / {self.baseline:.3g}" if self.ours < 100 else f"{self.ours:.0f} / {self.baseline:.0f}"
        )
        return f"| {self.what} | {values} {self.unit} | {self.ours / self.baseline:.2f} | {self.target} |"


def cache_with_only_downloads(target: Path, shared: tuple[str, ...] = DOWNLOADS) -> Path:
    """Nothing counts as built in it, and nothing built in it reaches the user's own cache."""
    target.mkdir(parents=True)
    for name in shared:
        (cache_dir() / name).mkdir(parents=True, exist_ok=True)
        (target / name).symlink_to((cache_dir() / name).resolve())
    return target


def measured(command: Command, log: Path, env: Mapping[str, str] | None = None) -> tuple[float, float]:
    """Seconds, and the most GB that the command and its children held at once."""
    peak, started = 0, time.perf_counter()
    with log.open("w") as sink, psutil.Popen(command, env=env, stdout=sink, stderr=subprocess.STDOUT) as child:
        while True:
            try:
                status = child.wait(0.25)
                break
            except psutil.TimeoutExpired:
                peak = max(peak, sum(map(_memory, [child, *child.children(recursive=True)])))
    if status:
        raise FeedstockError(f"A command of the benchmark failed:\n{log.read_text(errors='replace')[-3000:]}")
    return time.perf_counter() - started, peak / 1e9


def _memory(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss
    except psutil.NoSuchProcess:
        return 0
