"""backends.yaml, typed."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from . import RECIPE, yamlfile
from .errors import FeedstockError


@dataclass(frozen=True, kw_only=True)
class Platform:
    name: str
    selector: str
    format: str
    machine: str
    wheel_tag: str


@dataclass(frozen=True, kw_only=True)
class Backend:
    name: str
    label: str
    selector: str
    selects: str
    priority: int
    rows: Mapping[str, Sequence[str]]
    vendor: str = ""
    major: int = 0
    toolkit: str = ""
    extra: str = ""
    tools: Sequence[str] = ()
    avoid: Sequence[str] = ()
    pinned_by: Mapping[str, str] = field(default_factory=dict)
    headers: Sequence[str] = ()
    sonames: Sequence[str] = ()
    cudnn: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    source: Mapping[str, str] = field(default_factory=dict)
    external: str = ""
    system_root: str = ""
    library_folders: Sequence[str] = ("lib",)
    targets: Mapping[str, Sequence[str]] = field(default_factory=dict)
    known_targets: Sequence[str] = ()
    arm_only_targets: Sequence[str] = ()

    @property
    def pjrt(self) -> str:
        return f"jax-{self.name}-pjrt"

    @property
    def plugin(self) -> str:
        return f"jax-{self.name}-plugin"

    @property
    def projects(self) -> tuple[str, ...]:
        """The compiled projects that a row of this backend packages."""
        return ("jaxlib", self.plugin, self.pjrt) if self.vendor else ("jaxlib",)

    @property
    def system_folders(self) -> list[str]:
        """Where the vendor's own installation keeps the libraries that no package provides."""
        return [f"{self.system_root}/{folder}" for folder in self.library_folders if self.system_root]

    def is_external(self, soname: str) -> bool:
        return bool(self.external and re.fullmatch(self.external, soname))


@dataclass(frozen=True, kw_only=True)
class Catalog:
    upload_to: str
    source_runner: str
    platforms: Mapping[str, Platform]
    conda_names: Mapping[str, str]
    optional: Sequence[str]
    backends: Mapping[str, Backend]

    def conda_name(self, project: str) -> str | None:
        """conda-forge's name for a normalised project name."""
        return self.conda_names.get(re.sub(r"-cu\d+$", "", project))


@cache
def catalog() -> Catalog:
    path = RECIPE / "backends.yaml"
    data = yamlfile.load(path)
    try:
        data["platforms"] = {name: Platform(name=name, **values) for name, values in data["platforms"].items()}
        data["backends"] = {name: Backend(name=name, **values) for name, values in data["backends"].items()}
        return Catalog(**data)
    except (AttributeError, KeyError, TypeError) as error:
        raise FeedstockError(f"{path} has a missing or unknown key: {error}. See docs/maintaining.md.") from error
