"""Running conda-build or boa on one row, and conda-build's tests on one package."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import yaml

from jaxlib_recipe.backends import catalog
from jaxlib_recipe.bazel.settings import Settings
from jaxlib_recipe.files import cache_dir
from jaxlib_recipe.rows import Row

from . import logged, tools, variants
from .stage import Stage

ZSTD_LEVEL = 9


@contextmanager
def _scratch() -> Iterator[Path]:
    """Private to the user, and on the cache's file system so that environments are made of hard links."""
    parent = cache_dir() / "work"
    parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=parent, ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def _log(stage: Stage, name: str) -> Path:
    return stage.root / "logs" / f"{name.replace(' ', '_').replace('/', '_')}.log"


def _worker(conda: tools.Tools, *words: str | Path) -> list[str | Path]:
    return [conda.program("python"), tools.WORKERS / "conda_build_worker.py", *words]


def build_row(stage: Stage, row: Row, settings: Settings, settings_id: str, builder: str) -> list[str]:
    """Build the row's packages that the stage lacks, and return the names of all of them."""
    conda = tools.ensure("boa", tools.BOA) if builder == "boa" else tools.ensure("conda-build", tools.BUILD)
    with _scratch() as scratch:
        variant, out, names = scratch / "variant.yaml", scratch / "out", scratch / "names.json"
        variant.write_text(yaml.safe_dump(variants.for_row(row, settings_id)), encoding="utf-8")
        env = conda.environ(JAXLIB_PYTHONS=",".join(row.pythons), CONDA_OVERRIDE_CUDA="")  # no driver has a say
        # conda-build prints and stores the variables that it passes on, so credentials travel in a file.
        for name in ("JAXLIB_BAZEL_CACHE", "JAXLIB_BAZEL_SETTINGS", "PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL"):
            env.pop(name, None)
        if row.origin == "source":
            env["JAXLIB_BAZEL_SETTINGS"] = str(settings.save(scratch / "settings.json"))
        if builder == "boa":
            command: list[str | Path] = [conda.program("conda"), "mambabuild", stage.recipe, "-m", variant]
            command += ["--croot", scratch / "root", "--output-folder", out, "--no-test", "--no-anaconda-upload"]
            command += ["--override-channels", "-c", "conda-forge", f"--zstd-compression-level={ZSTD_LEVEL}"]
            (scratch / "condarc").write_text("conda_build:\n  pkg_format: '2'\n", encoding="utf-8")
            env.setdefault("CONDARC", str(scratch / "condarc"))
        else:
            command = _worker(conda, "build", stage.recipe, variant, scratch, stage.channel, str(ZSTD_LEVEL))
        try:
            logged.run(command, log=_log(stage, f"build {row}"), env=env, what=f"building {row}")
            made = [f"{path.parent.name}/{path.name}" for path in out.glob("*/*.conda")]
            return sorted(json.loads(names.read_bytes()) if names.exists() else made)
        finally:
            stage.take(out)


def test_package(stage: Stage, name: str) -> None:
    conda = tools.ensure("conda-build", tools.BUILD)
    # The solver needs a driver's version. The tests themselves look for a real GPU.
    driver = max(backend.major for backend in catalog().backends.values() if backend.toolkit)
    env = conda.environ(CONDA_OVERRIDE_CUDA=f"{driver}.0")
    with _scratch() as scratch:
        command = _worker(conda, "test", stage.channel / name, scratch)
        logged.run(command, log=_log(stage, f"test {name}"), env=env, what=f"testing {name}")
