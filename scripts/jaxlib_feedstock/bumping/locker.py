"""Making one release's lock from PyPI and conda-forge. What an existing lock holds is never replaced."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from packaging.specifiers import SpecifierSet
from packaging.utils import parse_wheel_filename
from packaging.version import Version
from pypi_simple import DistributionPackage

from jaxlib_recipe import pythons
from jaxlib_recipe.backends import catalog
from jaxlib_recipe.errors import FeedstockError
from jaxlib_recipe.locks import ANY, Lock, Project, Source
from jaxlib_recipe.requirements import uploads_of
from jaxlib_recipe.rows import Row, unfilled
from jaxlib_recipe.vendors.base import Backend

from . import source_archive, wheel_metadata
from .pypi import PyPI
from .solver import CondaForge

OLDEST_PYTHON = Version("3.11")  # the doctor's, and that of the build steps
OLDEST_FREE_THREADED = Version("3.14")
Listing = dict[str, dict[str, DistributionPackage]]  # platform, then Python


class Locker:
    class Incomplete(FeedstockError):
        """The release cannot fill any row yet."""

    def __init__(self, pypi: PyPI, rows: Sequence[Row]) -> None:
        self.pypi = pypi
        self.rows = rows
        self.solver = CondaForge()
        self.held_back = self.solver.held_back

    def releases(self, since: Version) -> list[str]:
        """Final releases, newest first."""
        found = {Version(file.version or "") for name in ("jax", "jaxlib") for file in self.pypi.wheels(name)}
        final = {version.base_version for version in found if version >= since and not version.is_prerelease}
        return sorted(final, key=Version, reverse=True)

    def could_move(self, version: str, rows: Sequence[Row]) -> bool:
        """Whether a wheel row is at this release or behind it. Source rows follow where the archive can be had, and
        a new one joins the others."""
        of_source = {row.lock.version for row in rows if row.origin == "source"}
        if version in of_source and any(slot.origin == "source" for slot in unfilled(rows)):
            return True
        at = {
            (row.platform, row.backend.name): Version(row.lock.version)
            for row in sorted(rows, key=lambda row: Version(row.lock.version))
            if row.origin == "wheel"
        }
        return not at or any(
            Version(version) >= at.get((platform, backend.name), Version("0"))
            and (
                ((platform, backend.name) in at and not backend.on_request)
                or self._uploaded(backend, version, platform)
            )
            for backend in catalog().backends.values()
            for platform in backend.rows.get("wheel", ())
        )

    def _uploaded(self, backend: Backend, release: str, platform: str) -> bool:
        if not all(map(self.pypi.wheels, backend.own_projects)):
            return False
        listings = self._listings(backend.own_projects or ["jaxlib"], self._versions_for(backend, release))
        return all(platform in listing for _, listing in listings.values())

    def _versions_for(self, backend: Backend, release: str) -> SpecifierSet:
        def asked(project: str, extra: str) -> SpecifierSet:
            wheels = [file for file in self.pypi.wheels("jax") if file.version == release]
            return (
                wheel_metadata.requirement(self.pypi.download(wheels[0]), project, extra)
                if wheels
                else SpecifierSet("<0")
            )

        return backend.wheel_versions(release, asked)

    def lock(self, version: str, old: Lock | None, source: Source | None = None) -> Lock:
        projects = dict(old.projects) if old else {}
        self._check_unchanged(projects)
        for name in ("jax", "jaxlib"):
            projects |= self._projects([name], version, uploads_of(version), projects, extra="")
            if name not in projects:
                raise self.Incomplete(
                    f"{version}: PyPI has no complete set of {name} wheels (not released, half uploaded or "
                    "yanked). Try again later."
                )
        buildable = self._pythons(version, projects, old.pythons if old else [])

        toolkits = dict(old.toolkits) if old else {}
        for backend in catalog().backends.values():
            if not backend.own_projects:
                continue
            versions = self._versions_for(backend, version)
            projects |= self._projects(backend.own_projects, version, versions, projects, extra=backend.floors_extra)
            if not (first := projects.get(backend.own_projects[0])):
                refused = " or ".join(sorted(self.pypi.refused.intersection(backend.own_projects)))
                self.held_back.append(
                    f"{backend.name}: the index forbids {refused} (403). Ask whoever runs it"
                    if refused
                    else f"{backend.name} at {version}: its plugin or PJRT wheels are missing or yanked"
                )
            elif toolkit := backend.lock_toolkit(version, first, toolkits.get(backend.name), self.solver):
                toolkits[backend.name] = toolkit

        if old and old.source and source and source.sha256 != old.source.sha256:
            raise FeedstockError(f"{version} is locked with another archive. To replace it, delete the lock first.")
        known = (old and old.source) or source
        found = Lock(version=version, pythons=buildable, source=known, toolkits=toolkits, projects=projects)
        if source:
            self.held_back.append(f"the preflight of {version}: with --source, the archive is not read")
            return found
        compiled = {name for name, backend in catalog().backends.items() if "source" in backend.rows}
        if known and known.pythons and compiled & toolkits.keys() <= known.toolchains.keys():
            return found
        try:
            return replace(found, source=source_archive.lock(found, self.pypi))
        except source_archive.UnavailableError as reason:
            self.held_back.append(f"the source rows stay where they are: {reason}")
            return found

    def _check_unchanged(self, projects: Mapping[str, Project]) -> None:
        for name, project in projects.items():
            listed = {file.filename: file for file in self.pypi.wheels(name)}
            for wheel in (wheel for wheels in project.wheels.values() for wheel in wheels.values()):
                file = listed.get(wheel.file)
                if file and file.digests.get("sha256", wheel.sha256) != wheel.sha256:
                    raise FeedstockError(
                        f"PyPI gives {wheel.file} another sha256 than its lock does. Nothing was changed. "
                        "Find out why; to accept the new file, delete the lock and bump that version."
                    )
                if not file or file.is_yanked:
                    self.held_back.append(f"{wheel.file} stays locked, though PyPI has yanked or dropped it")

    def _listings(self, names: Sequence[str], versions: SpecifierSet) -> dict[str, tuple[str, Listing]]:
        """Each project's wheels at the newest of `versions` that all of them have."""
        usable = {name: [file for file in self.pypi.wheels(name) if not file.is_yanked] for name in names}
        shared = set.intersection(*({file.version or "" for file in files} for files in usable.values()))
        version = max(versions.filter(shared, prereleases=False), key=Version, default="")
        return {name: (version, _by_tag([f for f in files if f.version == version])) for name, files in usable.items()}

    def _projects(
        self, names: Sequence[str], release: str, versions: SpecifierSet, locked: Mapping[str, Project], *, extra: str
    ) -> dict[str, Project]:
        """Projects that only work together, with the platforms on which all of them are complete."""
        listings = self._listings(
            names, SpecifierSet(f"=={locked[names[0]].version}") if names[0] in locked else versions
        )
        platforms = set.intersection(*(set(listing) for _, listing in listings.values()))
        if not platforms:
            return {}
        found = {}
        for name, (version, listing) in listings.items():
            sample = next(iter(listing[min(platforms)].values()))
            found[name] = locked.get(name) or self._project(version, sample, extra)
        platforms = {
            p for p in platforms if self._complete(names[0], release, found[names[0]], p, listings[names[0]][1][p])
        }
        for name, (_, listing) in listings.items():
            wheels, system = dict(found[name].wheels), dict(found[name].system)
            for platform in sorted(platforms):
                entries = {python: self.pypi.entry(file) for python, file in sorted(listing[platform].items())}
                wheels[platform] = entries | wheels.get(platform, {})
                if floor := _system_floor(platform, [entry.file for entry in wheels[platform].values()]):
                    system[platform] = floor
            found[name] = replace(found[name], wheels=wheels, system=system)
        return found if platforms else {}

    def _project(self, version: str, sample: DistributionPackage, extra: str) -> Project:
        read = wheel_metadata.floors(self.pypi.download(sample), extra)
        return Project(
            version=version,
            floors_from=sample.filename,
            python=read.python,
            requires=read.requires,
            optional=read.optional,
            system={},
            wheels={},
        )

    def _complete(self, name: str, release: str, project: Project, platform: str, wheels: Mapping[str, object]) -> bool:
        """A row does not move to a release that lacks one of its Pythons, unless upstream has dropped that one."""
        expected = {
            python
            for row in self.rows
            if (row.platform, row.origin) == (platform, "wheel") and name in ("jaxlib", row.backend.plugin)
            and Version(row.lock.version) < Version(release)
            for python in row.pythons
            if not pythons.free_threaded(python) and SpecifierSet(project.python).contains(python)
        }  # fmt: skip
        if missing := sorted(expected - wheels.keys()):
            self.held_back.append(
                f"{name} {project.version} on {platform}: no wheel yet for Python {' '.join(missing)}"
            )
        return not missing

    def _pythons(self, version: str, projects: Mapping[str, Project], locked: Sequence[str]) -> list[str]:
        specs = [f"{dep} {spec}" for name in ("jax", "jaxlib") for dep, spec in projects[name].requires.items()]
        offered = {python for wheels in projects["jaxlib"].wheels.values() for python in wheels}
        found = []
        for python in sorted(offered, key=pythons.order):
            oldest = OLDEST_FREE_THREADED if pythons.free_threaded(python) else OLDEST_PYTHON
            if Version(pythons.minor(python)) < oldest:
                continue
            if python not in locked and (unmet := self.solver.unmet([f"python {pythons.variant(python)}"], specs)):
                self.held_back.append(f"Python {python} at {version}: conda-forge lacks {unmet} for it")
            else:
                found.append(python)
        if not found:
            raise self.Incomplete(
                f"{version}: conda-forge cannot meet {self.solver.unmet(['python'], specs) or 'its floors'} yet."
            )
        return found


def _with_glibc(tag: str) -> str:
    return tag.replace("manylinux2014_", "manylinux_2_17_")


def _by_tag(files: Sequence[DistributionPackage]) -> Listing:
    listing: Listing = {}
    for file in sorted(files, key=lambda file: file.filename):
        for tag in parse_wheel_filename(file.filename)[3]:
            python = re.sub(r"^cp3(\d+t?)$", r"3.\1", tag.abi).replace("none", ANY)
            spelt = _with_glibc(tag.platform)
            matching = [name for name, p in catalog().platforms.items() if re.fullmatch(p.wheel_tag, spelt)]
            for platform in [ANY] if tag.platform == "any" else matching:
                listing.setdefault(platform, {}).setdefault(python, file)
    return listing


def _system_floor(platform: str, files: Sequence[str]) -> str:
    """The oldest glibc or macOS that all the files run on, or nothing where tags name none."""
    pattern = catalog().platforms[platform].wheel_tag if platform != ANY else ""
    floors = [match.groups() for file in files if (match := re.search(pattern, _with_glibc(file)))]
    return max((".".join(parts) for parts in floors if parts), key=Version, default="")
