"""What users download and how fast it runs, against conda-forge's build and upstream's wheel."""

import json
import os
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import rattler.package_streaming

from jaxlib_recipe import process
from jaxlib_recipe.fetch import fetch

from ..selection import select
from ..toolenvs import conda_forge
from . import FEEDSTOCK, Figure, measured

SHARED_RELEASE = "0.10.2"  # conda-forge has it too
PYTHON = "python 3.12.*"
ROUNDS = 11
WORKLOAD = """
import json, time
def timed(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started
times = {"`import jax`": timed(lambda: __import__("jax"))}
import jax, numpy as np
times["first jit"] = timed(lambda: float(jax.jit(lambda x: jax.numpy.tanh(x @ x).sum())(np.ones((64, 64)))))
for name, function, shape in (
    ("matmul", lambda x: x @ x, (1024, 1024)),
    ("convolution", lambda x: jax.lax.conv(x, x[:, :, :3, :3], (1, 1), "SAME"), (32, 32, 64, 64)),
):
    compiled, x = jax.jit(function), jax.numpy.ones(shape)
    times[name] = min(timed(lambda: compiled(x).block_until_ready()) for _ in range(10))
print(json.dumps(times))
"""


def _channel(scratch: Path, *words: str) -> Path:
    channel = Path(tempfile.mkdtemp(dir=scratch))
    measured([*FEEDSTOCK, "build", *words, "--python=3.12", "--no-test", "--output", channel], scratch / "log")
    return channel


def _jaxlib_megabytes(prefix: Path) -> tuple[float, float]:
    """To download, and installed."""
    records = [json.loads(path.read_bytes()) for path in prefix.glob("conda-meta/jaxlib-*.json")]
    files = (prefix / name for record in records for name in record["files"])
    return sum(record["size"] for record in records) / 1e6, sum(path.lstat().st_size for path in files) / 1e6


def _unpacking(package: Path, scratch: Path) -> float:
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        started = time.perf_counter()
        rattler.package_streaming.extract(package, Path(folder))
        return time.perf_counter() - started


def sizes(scratch: Path) -> Iterator[Figure]:
    newest = select(["cpu"])[0].lock.version
    conda_forge.install([PYTHON, f"jaxlib =={SHARED_RELEASE} cpu*"], scratch / "theirs")
    theirs = _jaxlib_megabytes(scratch / "theirs")
    for release in (newest, SHARED_RELEASE):
        channel = _channel(scratch, "cpu", f"--release={release}", "--smallest")
        conda_forge.install([PYTHON, f"jaxlib-cpu =={release}"], scratch / release, first=[channel])
        ours = _jaxlib_megabytes(scratch / release)
        for number, (what, target) in enumerate((("download", "≤ 0.80"), ("installed", ""))):
            yield Figure(f"CPU `jaxlib*` {release}, {what} / conda-forge's", ours[number], theirs[number], "MB", target)
    cores = [next(one.glob("*/jaxlib-core-*")) for one in (channel, _channel(scratch, "cpu", f"--release={release}"))]
    smallest, quick = map(min, zip(*([_unpacking(core, scratch) for core in cores] for _ in range(7)), strict=True))
    yield Figure("unpacking `jaxlib-core`, with `--smallest` / without", smallest, quick, "s", "≤ 1.5")

    def environment(*channel: Path) -> float:
        records = conda_forge.solve(
            [PYTHON, "jax", "jaxlib * cuda*"], conda_forge.Machine(driver="13.2"), first=channel
        )
        return sum(record.size or 0 for record in records) / 1e6

    total = environment(_channel(scratch, "cuda12", "cuda13"))
    yield Figure("environment for a CUDA 13 driver / conda-forge's", total, environment(), "MB", "≤ 0.78")


def speed(scratch: Path) -> Iterator[Figure]:
    """The three take turns, in fresh processes. The noise is the spread of our own middle half of the rounds."""
    specs = [PYTHON, f"jax =={SHARED_RELEASE}", f"jaxlib =={SHARED_RELEASE} cpu*"]
    conda_forge.install(specs, scratch / "ours", first=[_channel(scratch, "cpu", f"--release={SHARED_RELEASE}")])
    conda_forge.install(specs, scratch / "conda-forge")
    conda_forge.install([PYTHON, "pip", "ml_dtypes", "opt_einsum", "scipy"], scratch / "wheel")
    wheels = map(fetch, select(["cpu"], release=SHARED_RELEASE, pythons=["3.12"])[0].locked_wheels())
    process.run([scratch / "wheel/bin/python", "-m", "pip", "install", "--no-deps", *wheels], failure="pip failed.")

    rounds: dict[str, list[dict[str, float]]] = {"ours": [], "wheel": [], "conda-forge": []}
    env = {"PATH": os.defpath, "JAX_PLATFORMS": "cpu", "TPU_SKIP_MDS_QUERY": "1"}
    for _ in range(ROUNDS + 1):
        for name, results in rounds.items():
            printed = process.run([scratch / name / "bin/python", "-c", WORKLOAD], env=env, failure="JAX failed.")
            results.append(json.loads(printed))
    for what in rounds["ours"][0]:
        # The first round writes bytecode.
        quartiles = {name: statistics.quantiles(1000 * one[what] for one in all_[1:]) for name, all_ in rounds.items()}
        low, ours, high = quartiles.pop("ours")
        for name, (_, theirs, _) in quartiles.items():
            yield Figure(f"{what} / {name}", ours, theirs, "ms", f"≤ 1 + {(high - low) / ours:.2f} of noise")
