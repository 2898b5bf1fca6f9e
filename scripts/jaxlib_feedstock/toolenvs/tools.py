"""The pinned tool environments, made in the user's cache on first use."""

import os
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml
from filelock import FileLock

from jaxlib_recipe.errors import FeedstockError
from jaxlib_recipe.files import cache_dir, digest, replacing
from jaxlib_recipe.locks import bazel_spec

from .. import caching
from . import condarc, network, shared

WORKERS = Path(__file__).parent / "workers"

# workers/replacements.py reaches into this conda-build.
BUILD = (
    "python 3.11.*",
    "conda ==26.1.1",
    "conda-build ==26.3.0",
    "conda-forge-pinning ==2026.03.23.08.57.16",
    "conda-index ==0.13.0",
    "conda-smithy ==3.57.0",
    "py-rattler ==0.22.0",
)
BOA = ("python 3.11.*", "boa ==0.17.0")
UPLOADER = ("python 3.12.*", "anaconda-client ==1.14.1")
LINTERS = ("actionlint ==1.7.12", "shellcheck ==0.11.0")


@dataclass(frozen=True)
class Tools:
    prefix: Path

    @property
    def folders(self) -> list[Path]:
        if os.name == "nt":
            return [self.prefix, self.prefix / "Scripts", self.prefix / "Library" / "bin"]
        return [self.prefix / "bin"]

    def program(self, name: str) -> str:
        return shutil.which(name, path=os.pathsep.join(map(str, self.folders))) or str(self.folders[0] / name)

    def environ(self, **extra: str) -> dict[str, str]:
        """The user's settings for conda and pip stay; their active environment does not."""
        dropped = ("PYTHONPATH", "PYTHONHOME", "PYTHONDONTWRITEBYTECODE", "CONDA_PREFIX", "CONDA_SHLVL", "CONDA_EXE")
        return {
            **{name: value for name, value in os.environ.items() if name not in dropped},
            "PATH": os.pathsep.join([*map(str, self.folders), os.environ.get("PATH", os.defpath)]),
            "PYTHONNOUSERSITE": "1",
            "PYTHONUNBUFFERED": "1",
            "CONDA_CHANNELS": "conda-forge",
            "CONDA_PKGS_DIRS": str(cache_dir() / "packages"),
            "CONDA_REGISTER_ENVS": "false",
            "JAXLIB_FEEDSTOCK_CACHE": str(cache_dir()),
            "XDG_CACHE_HOME": str(caching.folder("repodata")),  # conda-smithy's; the home may be read-only
            shared.RELAY: network.relay(),
            **({"CONDARC": str(_merged_condarc())} if condarc.merged() else {}),
            **({"CONDA_OFFLINE": "1"} if os.environ.get(shared.OFFLINE) == "only" else {}),
            **extra,
        }


@cache
def _merged_condarc() -> Path:
    """Our conda would not look in the user's own installation or active environment."""
    text = yaml.safe_dump(condarc.merged())
    path = caching.folder("tools") / f"condarc-{digest(text)}.yaml"
    with replacing(path) as scratch:
        scratch.touch(0o600)
        scratch.write_text(text, encoding="utf-8")
    return path


def ensure(name: str, specs: Sequence[str]) -> Tools:
    return _ensure(caching.folder("tools").resolve() / f"{name}-{digest(*specs)}", name, tuple(specs))


@cache
def _ensure(prefix: Path, name: str, specs: Sequence[str]) -> Tools:
    caching.check_writable("tools")
    with FileLock(f"{prefix}.lock"):
        if not shared.is_whole(prefix):
            from . import conda_forge

            if os.environ.get(shared.OFFLINE) == "only":
                raise FeedstockError(f"The cache lacks the {name} tools. Run this once without --offline.")
            print(f"setting up the {name} tools in {prefix} (once)", file=sys.stderr, flush=True)
            shutil.rmtree(prefix, ignore_errors=True)
            conda_forge.install(specs, prefix)
            shared.seal(prefix)
    return Tools(prefix)


def bazel(wanted: str) -> Path:
    """One that can build a tree whose .bazelversion is `wanted`."""
    found = ensure("bazel", [bazel_spec(wanted)])
    os.environ["JAVA_HOME"] = str(found.prefix / "lib" / "jvm")
    return Path(found.program("bazel"))
