"""A channel's index: the repodata that solvers read."""

from pathlib import Path

from jaxlib_recipe import process

from ..toolenvs import tools


def write(channel: Path) -> None:
    """conda-index swaps each index file in whole."""
    (channel / "noarch").mkdir(parents=True, exist_ok=True)
    conda = tools.ensure("conda-build", tools.BUILD)
    process.run(
        [conda.program("python"), tools.WORKERS / "index_worker.py", channel],
        env=conda.environ(),
        failure=f"Cannot index {channel}. Its old index is still whole. Mend this, and run the command again:",
    )


def names(channel: Path, package: str) -> bool:
    """`package` is SUBDIR/FILE."""
    repodata = (channel / package).with_name("repodata.json")
    return repodata.exists() and f'"{Path(package).name}"'.encode() in repodata.read_bytes()
