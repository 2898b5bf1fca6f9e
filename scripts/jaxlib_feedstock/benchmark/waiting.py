"""What a newcomer and a maintainer wait for, against pip and against a fixed commit of the feedstock."""

import os
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from jaxlib_recipe import process
from jaxlib_recipe.files import remove

from .. import ROOT
from ..selection import select
from ..toolenvs import conda_forge
from . import Figure, measured

BASELINE = "710d24a"


def _baseline(scratch: Path) -> Path:
    failure = f"The benchmark needs a clone that has the commit {BASELINE}."
    process.run(["git", "clone", "--quiet", ROOT, scratch / "baseline"], failure=failure)
    process.run(["git", "checkout", "--quiet", BASELINE], cwd=scratch / "baseline", failure=failure)
    return scratch / "baseline"


def _in_turns(rounds: int, *timers: Callable[[], float]) -> list[float]:
    return list(map(statistics.median, zip(*([timer() for timer in timers] for _ in range(rounds)), strict=True)))


def first_command(scratch: Path) -> Iterator[Figure]:
    env = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    env["PIP_NO_CACHE_DIR"] = "1"
    caller, baseline = env.get("JAXLIB_FEEDSTOCK_CALLER", sys.executable), _baseline(scratch)
    conda_forge.install(["python 3.12.*"], scratch / "python")

    def build(root: Path) -> float:
        folder = Path(tempfile.mkdtemp(dir=scratch))
        command = [caller, f"{root}/scripts/feedstock", "build", "cpu", "--python=3.12", f"--output={folder}/channel"]
        seconds = measured(command, scratch / "log", {**env, "JAXLIB_FEEDSTOCK_CACHE": f"{folder}/cache"})[0]
        remove(folder)
        return seconds

    def pip() -> float:
        remove(venv := scratch / "venv")
        install = [f"{venv}/bin/pip", "install", f"jax=={select(['cpu'])[0].lock.version}"]
        commands = ([f"{scratch}/python/bin/python", "-m", "venv", str(venv)], install)
        return sum(measured(command, scratch / "log", env)[0] for command in commands)

    ours, before, pips = _in_turns(3, lambda: build(ROOT), lambda: build(baseline), pip)
    yield Figure(
        "the README's first command, from an empty cache / a new venv and `pip install jax`", ours, pips, "s", ""
    )
    yield Figure(f"the same / itself at {BASELINE}", ours, before, "s", "≤ 0.75")


def rerender(scratch: Path) -> Iterator[Figure]:
    def check(root: Path, *words: str) -> float:
        return measured([sys.executable, f"{root}/scripts/feedstock", *words], scratch / "log")[0]

    baseline = _baseline(scratch)
    check(ROOT, "lint")  # sets up the tools
    ours, before = (check(root, "rerender", "--check") for root in (ROOT, baseline))
    yield Figure(f"`rerender` / itself at {BASELINE}", ours, before, "s", "≤ 0.5")
