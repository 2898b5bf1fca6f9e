"""backends.yaml, typed and validated."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cache
from itertools import permutations
from pathlib import Path
from typing import Literal

from . import RECIPE, schema, vendors, yamlfile
from .schema import Place
from .vendors.base import Backend, Origin


@dataclass(frozen=True, kw_only=True)
class Platform:
    condition: str  # for the `# [...]` comments of conda_build_config.yaml
    format: Literal["elf", "mach-o", "pe"]
    machine: Literal["x86_64", "aarch64", "arm64"]
    wheel_tag: str

    def __post_init__(self) -> None:
        try:
            re.compile(self.wheel_tag)
        except re.error as error:
            raise ValueError(f"has a wheel_tag that is no regular expression: {error}") from error

    @property
    def system_floor(self) -> str:
        """The glibc or macOS that upstream's toolchain builds for. It holds where no wheel's tag says otherwise."""
        return {"elf": "2.27", "mach-o": "11.0", "pe": ""}[self.format]


@dataclass(frozen=True, kw_only=True)
class Catalog:
    upload_to: str
    source_runner: str
    source_priority: int
    platforms: Mapping[str, Platform]
    conda_names: Mapping[str, str]
    optional: Sequence[str]
    backends: Mapping[str, Backend]
    shared: Mapping[str, object] = field(default_factory=dict)  # YAML anchors

    def conda_name(self, project: str) -> str | None:
        """conda-forge's name for a normalised project name."""
        return self.conda_names.get(re.sub(r"-cu\d+$", "", project))

    def priority(self, backend: Backend, cudnn: str | None, origin: Origin) -> int:
        of_level = backend.levels[cudnn].priority if cudnn else 0
        return backend.priority + of_level + (self.source_priority if origin == "source" else 0)


@cache
def catalog() -> Catalog:
    return load(RECIPE / "backends.yaml")


def load(path: Path) -> Catalog:
    place, data = Place(path, "See docs/maintaining.md."), yamlfile.load(path)
    known = schema.read(Catalog, {**data, "backends": {}}, place)
    entries = schema.read(dict[str, dict[str, object]], data.get("backends") or None, place / "backends")
    known = replace(known, backends={name: _backend(name, entries, place / "backends" / name) for name in entries})
    if not re.fullmatch(r"[\w.-]+ [\w.-]+", known.upload_to):
        raise (place / "upload_to").error(f"is '{known.upload_to}', and should be an owner, a space and a label")
    (place / "optional").among(known.optional, known.conda_names.values())
    for name, backend in known.backends.items():
        backend.validate(place / "backends" / name, known.platforms)
    _check_selectors(known, place / "backends")
    _check_priorities(known, place / "backends")
    return known


def _backend(name: str, entries: Mapping[str, dict[str, object]], place: Place) -> Backend:
    entry = entries[name]
    if not re.fullmatch(r"[a-z][a-z0-9]*", name) or name == "all":
        raise place.error("should be named with lower-case letters and digits, and not `all`")
    if (vendor := entry.get("vendor")) not in vendors.names():
        fault = "is missing" if vendor is None else f"is '{vendor}', which has no module in jaxlib_recipe/vendors"
        raise (place / "vendor").error(fault, vendors.names())
    kind = vendors.backend_class(str(vendor))
    for other in list(entries)[: list(entries).index(name)]:
        # YAML's << hands on the very same object.
        if taken := [key for key in kind.never_shared if key in entry and entry[key] is entries[other].get(key)]:
            raise place.error(f"inherits {', '.join(taken)} from {other}, and needs its own")
    return schema.read(kind, {**entry, "name": name}, place)


def _check_selectors(known: Catalog, place: Place) -> None:
    """A selector package has one glob, which takes the builds of exactly the backends that name it."""
    for one, other in permutations(known.backends.values(), 2):
        if one.selector == other.selector and one.selects != other.selects:
            raise (place / other.name / "selector").error(f"is {one.name}'s {one.selector}, with another `selects`")
        if one.selector != other.selector and fnmatchcase(f"{other.label}_py", one.selects):
            raise (place / one.name / "selects").error(f"is '{one.selects}', which takes {other.name}'s builds too")


def _check_priorities(known: Catalog, place: Place) -> None:
    """Between equal build numbers, the solver's choice is anyone's guess."""
    holders: dict[int, str] = {}
    for backend in known.backends.values():
        for origin in backend.rows:
            for cudnn in backend.levels or (None,):
                what = f"{backend.name}{f' with cuDNN {cudnn}' if cudnn else ''} from {origin}"
                number = known.priority(backend, cudnn, origin)
                if number < 0 or holders.setdefault(number, what) != what:
                    tie = f"which ties with {holders[number]}" if number >= 0 else "which is below 0"
                    raise (place / backend.name).error(
                        f"gives {what} the priority {number}, {tie}. A row's priority is the sum of its backend's, "
                        f"its level's and, from source, source_priority ({known.source_priority}). Change one"
                    )
