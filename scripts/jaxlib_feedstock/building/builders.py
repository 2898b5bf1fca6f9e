"""Running a builder on one row, and the recipe's tests on one package."""

import json
from pathlib import Path
from typing import Literal

import yaml
from packaging.version import Version

from jaxlib_recipe.backends import catalog
from jaxlib_recipe.bazel.settings import Settings
from jaxlib_recipe.files import cache_dir
from jaxlib_recipe.rows import Row

from .. import caching, logged
from ..rendering import variants
from ..toolenvs import condarc, shared, tools
from .stage import Stage

Builder = Literal["conda-build", "plain", "boa"]
Share = Literal["", "core", "rest"]  # of a row's outputs; the default builder can take them side by side
_CHANNELS = ("--override-channels", "-c", "conda-forge")


def _worker(conda: tools.Tools, scratch: Path, *words: str) -> list[str | Path]:
    return [conda.program("python"), tools.WORKERS / "conda_build_worker.py", f"--scratch={scratch}", *words]


def tools_of(builder: Builder) -> tools.Tools:
    return tools.ensure("boa", tools.BOA) if builder == "boa" else tools.ensure("conda-build", tools.BUILD)


def build_row(
    stage: Stage, row: Row, settings: Settings, choices: variants.Choices, builder: Builder, share: Share = ""
) -> list[str]:
    """Build those of the share's packages that the stage lacks, and return the names of all the row's."""
    conda = tools_of(builder)
    with caching.scratch() as scratch:
        variant, out, names = scratch / "variant.yaml", scratch / "out", scratch / "names.json"
        variant.write_text(yaml.safe_dump(variants.for_row(row, choices)), encoding="utf-8")
        env = conda.environ(JAXLIB_PYTHONS=",".join(row.pythons), CONDA_OVERRIDE_CUDA="")  # no driver has a say
        env.pop("JAXLIB_BAZEL_SETTINGS", None)
        if row.origin == "source":
            env["JAXLIB_BAZEL_SETTINGS"] = str(settings.save(scratch / "settings.json"))
        if builder == "conda-build":
            command = _worker(conda, scratch, "build", f"--recipe={stage.recipe}", f"--variant={variant}")
            command += [f"--staged={stage.channel}", f"--zstd-level={stage.zstd_level}", f"--share={share}"]
            command += ["--activate"] if row.origin == "source" else []  # only Bazel needs it
            command += ["--real-host"] if choices.local_toolkit else []
        else:
            shared.drop_damaged(caching.folder("packages").glob("*-*-*"))
            command = [conda.program("conda"), "mambabuild" if builder == "boa" else "build", stage.recipe]
            command += ["-m", variant, "--croot", scratch / "root", "--output-folder", out, *_CHANNELS]
            command += ["--no-test", "--no-anaconda-upload", f"--zstd-compression-level={stage.zstd_level}"]
            if builder == "plain":
                command += ["--package-format=2", f"--cache-dir={cache_dir() / 'sources'}"]
            else:
                chosen = {**condarc.merged(), "conda_build": {"pkg_format": "2"}}
                (scratch / "condarc").write_text(yaml.safe_dump(chosen), encoding="utf-8")
                env["CONDARC"] = str(scratch / "condarc")
        try:
            logged.run(command, log=stage.log(f"build {row} {share}".strip()), env=env, what=f"building {row}")
            made = [f"{path.parent.name}/{path.name}" for path in out.glob("*/*.conda")]
            return sorted(json.loads(names.read_bytes()) if names.exists() else made)
        finally:
            stage.take(out)


def test_package(stage: Stage, name: str, builder: Builder) -> None:
    conda = tools.ensure("conda-build", tools.BUILD)
    # The solver needs a driver's version. The tests themselves look for a real GPU.
    versions = [backend.cuda_version for backend in catalog().backends.values() if backend.cuda_version]
    env = conda.environ(CONDA_OVERRIDE_CUDA=max(versions, key=Version, default=""))
    with caching.scratch() as scratch:
        command = _worker(conda, scratch, "test", f"--package={stage.channel / name}")
        if builder == "plain":
            command = [conda.program("conda"), "build", "--test", stage.channel / name, "--croot", scratch, *_CHANNELS]
        logged.run(command, log=stage.log(f"test {name}"), env=env, what=f"testing {name}")
