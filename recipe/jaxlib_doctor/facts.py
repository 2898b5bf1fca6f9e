"""What a package says of itself in share/<package>/build.json, since its binaries cannot. The recipe writes these."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import TypeVar


@dataclass(frozen=True, kw_only=True)
class BackendFacts:
    name: str = "cpu"
    vendor: str = "cpu"
    major: int = 0
    sonames: Sequence[str] = ()  # opened with dlopen
    packages: Sequence[str] = ()  # that provide those
    known_targets: Sequence[str] = ()
    compiler_floors: Mapping[str, str] = field(default_factory=dict)  # a target: the first compiler that knows it
    library_folders: Sequence[str] = ("lib",)
    system_root: str = ""


@dataclass(frozen=True, kw_only=True)
class CoreFacts:
    cpu_baseline: str = "avx"


@dataclass(frozen=True, kw_only=True)
class PjrtFacts:
    targets: Sequence[str] = ()
    built_against: Mapping[str, str] = field(default_factory=dict)
    external: Sequence[str] = ()  # sonames that the vendor's own installation provides


@dataclass(frozen=True, kw_only=True)
class PluginFacts:
    external: Sequence[str] = ()
    backend: BackendFacts | None = None  # the plugins of build number 0 have none


Facts = TypeVar("Facts", CoreFacts, PjrtFacts, PluginFacts)


def write_facts(prefix: Path, package: str, facts: Facts) -> None:
    path = prefix / "share" / package / "build.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(asdict(facts), indent=1) + "\n", encoding="utf-8", newline="\n")


def read_facts(prefix: Path, package: str, kind: type[Facts]) -> Facts:
    """Keys that a later package has added are left out."""
    path = prefix / "share" / package / "build.json"
    found = json.loads(path.read_bytes()) if package and path.exists() else {}
    if backend := found.get("backend"):
        found["backend"] = BackendFacts(**{f.name: backend[f.name] for f in fields(BackendFacts) if f.name in backend})
    return kind(**{one.name: found[one.name] for one in fields(kind) if one.name in found})
