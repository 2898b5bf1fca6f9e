"""The protocol between the feedstock and a vendor.

A vendor subclasses Backend. Its fields are the keys of its entries in backends.yaml, and its methods are all that
the rest of the code asks of it. Every default means "nothing", so no vendor gets another's behaviour.
`list` imports each vendor, so a vendor imports what is slow only where it is used.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple, Protocol

from ..schema import Place

if TYPE_CHECKING:
    from packaging.specifiers import SpecifierSet

    from jaxlib_doctor.facts import BackendFacts

    from ..bazel.rules import Rules
    from ..locks import Lock, Project, Toolkit
    from ..rows import Row

Origin = Literal["wheel", "source"]


@dataclass(frozen=True, kw_only=True)
class Level:
    """A cuDNN level."""

    priority: int
    source: str  # the redistributable that Bazel compiles against
    below: str = ""  # where its range ends, if before the next level or the next major version


class Needs(NamedTuple):
    """What a vendor adds to a row's outputs in meta.yaml."""

    pjrt_host: Sequence[str] = ()  # there for their run_exports
    pjrt_exported: Sequence[str] = ()  # what those export, for a cross build
    pjrt_run: Sequence[str] = ()
    pjrt_tests: Sequence[str] = ()
    jaxlib_run: Sequence[str] = ()
    jaxlib_constrains: Sequence[str] = ()
    jaxlib_test_requires: Sequence[str] = ()
    local_toolkit: Sequence[str] = ()  # the host environment of a source build that uses conda's toolkit
    plugin_run: Sequence[str] = ()


class AuditRules(NamedTuple):
    """Added to audit/policy.yaml, for every package: another feedstock's jaxlib holds the vendor's files itself."""

    driver: Sequence[str] = ()  # sonames that the driver provides
    providers: Mapping[str, Sequence[str]] = {}  # soname: the packages that provide it
    dlopened: Mapping[str, str] = {}  # a name that is looked up in a library: that library
    build_only: Sequence[str] = ()
    rpath_leftovers: Sequence[str] = ()
    also_named: Mapping[str, str] = {}  # a package, and another that brings it
    unversioned: Sequence[str] = ()  # sonames with no version that a run-time package provides


class Terms(NamedTuple):
    """Those of a plugin that is not open source."""

    license: str  # as SPDX writes it
    notice: str


class Step(NamedTuple):
    """A function in the vendor's `checks` module, and the variables of the process that runs it."""

    function: str
    variables: Mapping[str, str] = {}


class Solver(Protocol):
    """conda-forge, as `bump` lends it to a vendor."""

    def unmet(self, base: Sequence[str], specs: Sequence[str]) -> str:
        """The specs that keep `base` from solving, in words, or nothing if it solves."""

    def versions(self, specs: Sequence[str], names: Sequence[str], *, oldest: bool = False) -> dict[str, str]:
        """The newest, or the oldest, version of each of `names` that meets `specs`."""

    def hold_back(self, reason: str) -> None:
        """Tell the maintainer what was left out."""


@dataclass(frozen=True, kw_only=True)
class Backend:
    name: str
    vendor: str
    label: str
    selector: str
    selects: str
    priority: int
    rows: Mapping[Origin, Sequence[str]]

    never_shared: ClassVar[Sequence[str]] = ()  # keys that one entry may not inherit from another
    on_request: ClassVar[bool] = True  # no virtual package tells of its devices, so the solver never takes it unasked
    in_all: ClassVar[bool] = True  # False: it is built only by name, and CI does not upload it
    terms: ClassVar[Terms | None] = None
    relinked: ClassVar[bool] = True  # False leaves its binaries as the vendor made them
    # A file for the plugin. Its prepare_<vendor>() runs during `import jax`. With a PJRT wheel, its adapt() gets the
    # namespace of upstream's module that registers the library.
    hook: ClassVar[Path | None] = None
    checks: ClassVar[str] = ""  # the module that has the functions of check_steps()
    device_check: ClassVar[str] = "computing.on_gpu"  # what runs where there is a device
    audit_rules: ClassVar[AuditRules] = AuditRules()

    def validate(self, place: Place, platforms: Collection[str]) -> None:
        """Refuse what the types let through."""
        if not self.rows:
            raise (place / "rows").error("is empty", ("wheel", "source"))
        for origin, listed in self.rows.items():
            if not listed:
                raise (place / "rows" / origin).error("is empty", platforms)
            (place / "rows" / origin).among(listed, platforms)
        if "source" in self.rows and type(self).source_rules is Backend.source_rules:
            raise (place / "rows").error(f"has source, and the vendor {self.vendor} has no Bazel rules", ["wheel"])
        if not re.fullmatch(rf"{self.name}[a-z0-9]*", self.label):
            raise (place / "label").error(f"is '{self.label}', and should be letters and digits from '{self.name}' on")
        if not re.fullmatch(r"[a-z0-9_]+\*", self.selects) or not fnmatchcase(f"{self.label}_py", self.selects):
            raise (place / "selects").error(f"is '{self.selects}', which misses its own builds", [f"{self.name}*"])
        if not re.fullmatch(r"jaxlib-(?!(core|dev|doctor)$)[a-z0-9]+", self.selector):
            raise (place / "selector").error(f"is '{self.selector}'", [f"jaxlib-{self.name}"])

    # Wheels. A project and its conda package have one name.

    @property
    def plugin(self) -> str:
        """The project that has a wheel for each Python, if any."""
        return ""

    @property
    def pjrt(self) -> str:
        """The project whose library serves every Python, if any."""
        return ""

    @property
    def own_projects(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.plugin, self.pjrt)))

    @property
    def projects(self) -> tuple[str, ...]:
        """The compiled projects that a row of this backend packages."""
        return ("jaxlib", *self.own_projects)

    @property
    def plugin_module(self) -> str:
        return self.plugin.replace("-", "_")

    @property
    def library(self) -> str:
        """The file name of the PJRT library."""
        return f"xla_{self.vendor}_plugin.so"

    @property
    def floors_extra(self) -> str:
        """The plugin wheel's extra whose dependencies count too."""
        return ""

    def wheel_versions(self, release: str, asked: "Callable[[str, str], SpecifierSet]") -> "SpecifierSet":
        """The versions of its wheels that serve `release`. `asked(project, extra)` is what jax's wheel requires."""
        from ..requirements import uploads_of

        return uploads_of(release)

    # Pins

    @property
    def levels(self) -> Mapping[str, Level]:
        return {}

    @property
    def cuda_version(self) -> str:
        """For the variant key cuda_compiler_version, and for CONDA_OVERRIDE_CUDA where there is no driver."""
        return ""

    def lock_toolkit(self, release: str, plugin: "Project", old: "Toolkit | None", solver: Solver) -> "Toolkit | None":
        return None

    def needs(self, row: "Row") -> Needs:
        return Needs()

    # Relinking

    @property
    def search_folders(self) -> Sequence[str]:
        """Where its binaries look for libraries, from the prefix."""
        return ("lib",)

    @property
    def system_folders(self) -> Sequence[str]:
        """Where the vendor's own installation keeps the libraries that no package provides."""
        return ()

    def is_external(self, soname: str) -> bool:
        return False

    # What the plugin tells its hook and the doctor

    def default_targets(self, platform: str) -> Sequence[str]:
        """What a source build compiles for."""
        return ()

    def targets_in(self, library: Path) -> Sequence[str]:
        """The devices that its PJRT library holds code for, oldest first."""
        return ()

    def facts(self) -> "BackendFacts":
        from jaxlib_doctor.facts import BackendFacts

        return BackendFacts(name=self.name, vendor=self.vendor, library_folders=tuple(self.search_folders))

    # The source origin, and the recipe's tests

    def lock_toolchain(self, tree: Path, lock: "Lock") -> dict[str, str]:
        """The versions that Bazel should download to build this source tree. Raise if none will do."""
        return {}

    def toolchain(self, lock: "Lock") -> Mapping[str, str] | None:
        """Those versions, or None if the backend needs some and none is known."""
        return {}

    def source_rules(self, row: "Row") -> "Rules":
        raise NotImplementedError  # validate() refuses source rows

    def check_steps(self, scratch: Path) -> Sequence[Step]:
        """The checks that need no device."""
        return ()


@dataclass(frozen=True, kw_only=True)
class WithPlugin(Backend):
    """One with upstream's pair of wheels."""

    @property
    def plugin(self) -> str:
        return f"jax-{self.name}-plugin"

    @property
    def pjrt(self) -> str:
        return f"jax-{self.name}-pjrt"


@dataclass(frozen=True, kw_only=True)
class WithInstallation(WithPlugin):
    """One that links libraries which no conda package provides. They come from the vendor's own installation."""

    external: str  # their sonames, as a regular expression
    system_root: str
    library_folders: Sequence[str]

    def validate(self, place: Place, platforms: Collection[str]) -> None:
        super().validate(place, platforms)
        try:
            re.compile(self.external)
        except re.error as error:
            raise (place / "external").error(f"is no regular expression: {error}") from error

    def needs(self, row: "Row") -> Needs:
        return Needs(jaxlib_test_requires=[f"gcc_impl_{row.platform}"])  # for the mock libraries

    @property
    def search_folders(self) -> Sequence[str]:
        return self.library_folders

    @property
    def system_folders(self) -> Sequence[str]:
        return [f"{self.system_root}/{folder}" for folder in self.library_folders]

    def is_external(self, soname: str) -> bool:
        return bool(re.fullmatch(self.external, soname))

    def facts(self) -> "BackendFacts":
        return replace(super().facts(), system_root=self.system_root)


@dataclass(frozen=True, kw_only=True)
class GpuBackend(WithPlugin):
    """One that is compiled for a list of GPUs."""

    major: int
    targets: Mapping[str, Sequence[str]] = field(default_factory=dict)
    known_targets: Sequence[str] = ()

    def validate(self, place: Place, platforms: Collection[str]) -> None:
        super().validate(place, platforms)
        if self.name != f"{self.vendor}{self.major}":
            raise (place / "major").error(f"is {self.major}, which names the backend {self.vendor}{self.major}")
        (place / "targets").among(self.targets, platforms)
        for platform in sorted({platform for listed in self.rows.values() for platform in listed}):
            if not self.targets.get(platform):
                raise (place / "targets").error(f"has none for {platform}", self.known_targets)
            (place / "targets" / platform).among(self.targets[platform], self.known_targets)

    def default_targets(self, platform: str) -> Sequence[str]:
        return self.targets.get(platform, ())
