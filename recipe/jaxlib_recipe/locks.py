"""Release locks: releases/<version>.yaml."""

import re
from dataclasses import asdict, dataclass, field
from pathlib import Path

import yaml
from packaging.version import Version

from . import RECIPE, schema, yamlfile
from .errors import FeedstockError
from .files import is_litter

FORMAT = 2  # it adds optional keys to format 1
ANY = "any"  # stands for the platform or the Python of a wheel that serves them all
RELEASES = RECIPE / "releases"
ARCHIVES = "https://github.com/jax-ml/jax/archive/refs/tags"


@dataclass(frozen=True, kw_only=True)
class Wheel:
    file: str
    sha256: str
    size: int

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[\w.+-]+\.whl", self.file) or not re.fullmatch(r"[0-9a-f]{64}", self.sha256):
            raise ValueError(f"has a bad file name or sha256 for {self.file!r}")


@dataclass(frozen=True, kw_only=True)
class Project:
    version: str
    floors_from: str  # the wheel whose METADATA gave `python`, `requires` and `optional`
    python: str
    requires: dict[str, str]
    optional: dict[str, str]
    system: dict[str, str]  # platform: oldest glibc or macOS
    wheels: dict[str, dict[str, Wheel]]  # platform, then Python

    def wheel(self, platform: str, python: str) -> Wheel | None:
        by_python = self.wheels.get(platform) or self.wheels.get(ANY, {})
        return by_python.get(python) or by_python.get(ANY)


@dataclass(frozen=True, kw_only=True)
class Oldest:
    """The oldest toolkit that the wheels run on."""

    cuda: str
    pins: dict[str, str]
    unexported: list[str]  # conda-forge has no package that exports these pins


@dataclass(frozen=True, kw_only=True)
class Toolkit:
    """The versions of conda-forge's GPU packages whose run_exports pin a backend."""

    pins: dict[str, str]
    cudnn: dict[str, str]  # level: version, lowest first
    oldest: Oldest | None = None


@dataclass(frozen=True, kw_only=True)
class Source:
    sha256: str
    bazel: str
    pythons: list[str] = field(default_factory=list)  # those that the tree can build for; empty if it was not read
    toolchains: dict[str, dict[str, str]] = field(default_factory=dict)  # by backend, what Bazel downloads

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[0-9a-f]{64}", self.sha256) or not re.fullmatch(r"\d+\.\d+\.\d+", self.bazel):
            raise ValueError("needs a sha256, and Bazel's version as X.Y.Z")
        for name, version in (pair for versions in self.toolchains.values() for pair in versions.items()):
            if not re.fullmatch(r"[a-z]+ \d+(\.\d+)*", f"{name} {version}"):  # they pass through upstream's shell
                raise ValueError(f"gives the toolchain's {name} the version '{version}'")


@dataclass(frozen=True, kw_only=True)
class Lock:
    version: str
    pythons: list[str]  # those whose dependencies conda-forge has
    source: Source | None
    toolkits: dict[str, Toolkit]
    projects: dict[str, Project]

    def __post_init__(self) -> None:
        if missing := [name for name in ("jax", "jaxlib") if name not in self.projects]:
            raise ValueError(f"lacks {missing[0]} under projects")
        if wrong := [python for python in self.pythons if not re.fullmatch(r"3\.\d\dt?", python)]:
            raise ValueError(f"has '{wrong[0]}' under pythons")
        Version(self.version)

    def wheel(self, project: str, platform: str, python: str) -> Wheel | None:
        return self.projects[project].wheel(platform, python) if project in self.projects else None

    def text(self) -> str:
        body = yaml.safe_dump({"format": FORMAT, **asdict(self)}, sort_keys=False, default_flow_style=None, width=400)
        return f"# Written by `scripts/feedstock bump`.\n{body}"


def archive_name(release: str) -> str:
    return f"jax-v{release}.tar.gz"


def bazel_spec(wanted: str) -> str:
    """The Bazels that can build a tree whose .bazelversion is `wanted`."""
    return f"bazel >={wanted},{Version(wanted).major}.*"


def path_of(version: str) -> Path:
    return RELEASES / f"{version}.yaml"


def load(path: Path) -> Lock:
    data = yamlfile.load(path)
    if (found := data.pop("format", None)) not in (1, FORMAT):
        raise FeedstockError(
            f"{path} has format {found!r}, and this feedstock reads 1 to {FORMAT}. Update the feedstock."
        )
    place = schema.Place(path, f"It is damaged. Restore it from git, or delete it and run `bump {path.stem}`.")
    lock = schema.read(Lock, data, place)
    if lock.version != path.stem:
        raise FeedstockError(f"{path} locks {lock.version}. Name it {lock.version}.yaml, or move it out of the folder.")
    for name, toolkit in lock.toolkits.items():
        oldest = [("the oldest CUDA", toolkit.oldest.cuda), *toolkit.oldest.pins.items()] if toolkit.oldest else []
        for key, version in (*toolkit.pins.items(), *toolkit.cudnn.items(), *oldest):
            if not re.fullmatch(r"\d+(\.\d+)*", version):
                raise (place / "toolkits" / name).error(f"gives {key} the version '{version}'")
    return lock


def load_all() -> dict[str, Lock]:
    """Every lock by version, newest first."""
    found = [load(path) for path in RELEASES.glob("*.yaml") if not is_litter(path.name)]
    return {lock.version: lock for lock in sorted(found, key=lambda lock: Version(lock.version), reverse=True)}
