"""Release locks: releases/<version>.yaml."""

import re
from dataclasses import asdict, dataclass
from pathlib import Path

import yaml

from . import RECIPE, yamlfile
from .errors import FeedstockError

FORMAT = 1
ANY = "any"  # stands for the platform or the Python of a wheel that serves them all
RELEASES = RECIPE / "releases"


@dataclass(frozen=True, kw_only=True)
class Wheel:
    file: str
    sha256: str
    size: int

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[\w.+-]+\.whl", self.file) or not re.fullmatch(r"[0-9a-f]{64}", self.sha256):
            raise ValueError(f"bad file name or sha256 for {self.file!r}")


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
class Toolkit:
    """The versions of conda-forge's GPU packages whose run_exports pin a backend."""

    pins: dict[str, str]
    cudnn: dict[str, str]  # level: version, lowest first


@dataclass(frozen=True, kw_only=True)
class Source:
    sha256: str
    bazel: str


@dataclass(frozen=True, kw_only=True)
class Lock:
    version: str
    pythons: list[str]  # those whose dependencies conda-forge has
    source: Source | None
    toolkits: dict[str, Toolkit]
    projects: dict[str, Project]

    def wheel(self, project: str, platform: str, python: str) -> Wheel | None:
        return self.projects[project].wheel(platform, python) if project in self.projects else None

    def text(self) -> str:
        body = yaml.safe_dump({"format": FORMAT, **asdict(self)}, sort_keys=False, default_flow_style=None, width=400)
        return f"# Written by `scripts/feedstock bump`.\n{body}"


def version_key(version: str) -> tuple[int, ...]:
    """Orders dotted numbers: releases, Pythons and cuDNN levels."""
    return tuple(int(part) for part in re.findall(r"\d+", version))


def path_of(version: str) -> Path:
    return RELEASES / f"{version}.yaml"


def load(path: Path) -> Lock:
    data = yamlfile.load(path)
    if (found := data.pop("format", None)) != FORMAT:
        raise FeedstockError(f"{path} has format {found!r}, and this feedstock reads {FORMAT}. Update the feedstock.")
    try:
        for project in data["projects"].values():
            for wheels in project["wheels"].values():
                wheels.update({python: Wheel(**wheel) for python, wheel in wheels.items()})
        lock = Lock(
            version=data["version"],
            pythons=list(data["pythons"]),
            source=Source(**data["source"]) if data["source"] else None,
            toolkits={name: Toolkit(**values) for name, values in data["toolkits"].items()},
            projects={name: Project(**values) for name, values in data["projects"].items()},
        )
        if lock.version != path.stem:
            raise ValueError(f"it locks {lock.version}")
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise FeedstockError(
            f"{path} is damaged ({error}). Restore it from git, or delete it and run `bump {path.stem}`."
        ) from error
    return lock


def load_all() -> dict[str, Lock]:
    """Every lock by version, newest first."""
    paths = sorted(RELEASES.glob("*.yaml"), key=lambda path: version_key(path.stem), reverse=True)
    return {path.stem: load(path) for path in paths}
