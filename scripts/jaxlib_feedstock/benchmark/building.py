"""How long the tool takes."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from jaxlib_recipe import RECIPE, process
from jaxlib_recipe.fetch import fetch
from jaxlib_recipe.locks import Wheel

from .. import ROOT
from ..building.stage import QUICK
from ..rendering import variants
from ..selection import select, with_companions
from ..toolenvs import tools
from . import FEEDSTOCK, Figure, cache_with_only_downloads, measured

CPU = ("cpu", "--python", "3.13")
FOREIGN = ("linux-aarch64", "win-64")


def _repack(wheels: Iterable[Wheel], scratch: Path) -> float:
    """The bare repack: unzip, strip and zstd 9 on every core, and nothing else."""
    plain = tools.ensure("repack", ("llvm-tools", "tar", "unzip", "zstd"))
    seconds = 0.0
    for path in map(fetch, wheels):
        with tempfile.TemporaryDirectory(dir=scratch) as folder:

            def step(*command: str | Path) -> None:
                process.run(command, cwd=Path(folder), env=plain.environ(), failure="The bare repack failed.")

            started = time.perf_counter()
            step("unzip", "-q", path, "-d", "files")
            if libraries := list(Path(folder).rglob("*.so")):
                step("llvm-strip", "--strip-unneeded", *libraries)
            step("tar", "-I", "zstd -9 -T0", "-cf", "files.tar.zst", "files")
            seconds += time.perf_counter() - started
    return seconds


def _wheels(backend: str, *pythons: str, platform: str | None = None) -> set[Wheel]:
    return {
        wheel
        for row in with_companions(select([backend], pythons=pythons, platform=platform), every_backend=True)
        for wheel in row.locked_wheels()
    }


def _build(folder: Path, *words: str) -> tuple[float, float]:
    """The first build in a folder finds only downloads. Later ones find what the earlier ones built."""
    if not folder.exists():
        cache_with_only_downloads(folder)
    command = [*FEEDSTOCK, "build", *words, f"--output={folder}/channel"]
    return measured(command, folder / "log", {**os.environ, "JAXLIB_FEEDSTOCK_CACHE": str(folder)})


def steps(scratch: Path) -> Iterator[Figure]:
    """One CPU build, the same again, then one more Python, backend, platform and cuDNN level."""
    _build(scratch / "warm-up", "cpu", "cuda13", "--python=3.12,3.13", "--no-test")
    for platform in FOREIGN:
        _build(scratch / "warm-up", *CPU, f"--platform={platform}")
    folder, cpu = scratch / "steps", _wheels("cpu", "3.13")
    repack = statistics.median(_repack(cpu, scratch) for _ in range(3))
    yield Figure(
        "`build cpu --python 3.13 --no-test` / repack", _build(folder, *CPU, "--no-test")[0], repack, "s", "≤ 2.3"
    )
    yield Figure("the same again / repack", _build(folder, *CPU, "--no-test")[0], repack, "s", "< 1")
    for what, words, new in (
        ("a second Python", ("cpu", "--python=3.12"), _wheels("cpu", "3.12") - cpu),
        ("a second backend", ("cuda13", "--python=3.13", "--cudnn=9.12"), _wheels("cuda13", "3.13") - cpu),
        *((name, (*CPU, f"--platform={name}"), _wheels("cpu", "3.13", platform=name) - cpu) for name in FOREIGN),
    ):
        yield Figure(
            f"{what} / repack of its new wheels", _build(folder, *words, "--no-test")[0], _repack(new, scratch), "s", ""
        )
    seconds = _build(folder, "cuda13", "--python=3.13", "--cudnn=9.20", "--no-test")[0]
    yield Figure("a second cuDNN level / repack of the CPU build", seconds, repack, "s", "")


def conda_build(scratch: Path) -> Iterator[Figure]:
    _build(scratch / "warm-up", *CPU)
    conda = tools.ensure("conda-build", tools.BUILD)
    config = ROOT / ".ci_support" / f"{variants.config_names(select(['cpu']))[0]}.yaml"
    command = [conda.program("conda"), "build", str(RECIPE), "-m", str(config), f"--croot={scratch}/root"]
    ours = _build(scratch / "tested", *CPU)[0]
    for what, words in (("the same zstd level", [f"--zstd-compression-level={QUICK}"]), ("its default level", [])):
        plain = measured([*command, *words], scratch / "log", conda.environ(JAXLIB_PYTHONS="3.13"))[0]
        yield Figure(
            f"plain conda-build at {what} / `build cpu --python 3.13`", plain, ours, "s", "≥ 4" if words else ""
        )
        shutil.rmtree(scratch / "root")


def everything(scratch: Path) -> Iterator[Figure]:
    repack = _repack(_wheels("all"), scratch)
    seconds, memory = _build(scratch / "all", "all", "--no-test")
    yield Figure("`build all --no-test` / repack of its wheels", seconds, repack, "s", "≤ 8")
    yield Figure("its peak memory / the limit", memory, 4, "GB", "< 1")


def start_up(_: Path) -> Iterator[Figure]:
    def median(*command: str) -> float:
        def once() -> float:
            started = time.perf_counter()
            subprocess.run(command, check=True, capture_output=True)
            return time.perf_counter() - started

        return statistics.median(once() for _ in range(15))

    python = median(sys.executable, "-c", "pass")
    for word in ("list", "--help"):
        yield Figure(
            f"`{word}`, beyond Python's start-up / the limit", median(*FEEDSTOCK, word) - python, 0.2, "s", "≤ 1"
        )
