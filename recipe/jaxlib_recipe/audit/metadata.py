"""Rules about what a package declares. Each yields one message per fault."""

import posixpath
import re
from collections.abc import Iterator

from ..backends import catalog
from ..requirements import conda_spec, dependencies
from .package import Package
from .policy import policy
from .specs import admits_older


def _dist_infos(package: Package) -> list[str]:
    return sorted({match[0] for path in package.files if (match := re.match(r".*?\.dist-info(?=/)", path))})


def pins(package: Package) -> Iterator[str]:
    for folder in _dist_infos(package):
        wheel = posixpath.basename(folder).removesuffix(".dist-info")
        owner = wheel.partition("-")[0].replace("_", "-")
        extra = next((one.floors_extra for one in catalog().backends.values() if one.plugin == owner), "")
        try:
            needed = dependencies((package.root / folder / "METADATA").read_bytes(), extra)
        except (FileNotFoundError, ValueError):
            yield f"{folder} has no readable METADATA"
            continue
        for project, specifiers in needed.items():
            name, spec = catalog().conda_name(project) or project, conda_spec(specifiers)
            optional = name in catalog().optional
            named = name if name in package.depends else policy().also_named.get(name, name)
            declared = package.depends.get(named) or (package.constrains.get(name) if optional else None)
            floors = [one.version.removesuffix(".*") for one in specifiers if one.operator in (">=", ">", "==", "~=")]
            if declared is None and not optional:
                yield f"{wheel} requires {project}, and {name} is not a dependency"
            elif declared and any(admits_older(declared, floor) for floor in floors):
                yield f"{wheel} requires {project} {spec}, and the package allows an older {name}"
    for name, version in package.built_against.items():
        if package.admits_older(name, version):
            yield f"it was built against {name} {version}, and allows an older one"


def build_only(package: Package) -> Iterator[str]:
    for name in package.depends:
        if re.fullmatch(policy().build_only, name):
            yield f"it installs {name}, which is, or brings, a package for building"


def plugin(package: Package) -> Iterator[str]:
    """Another feedstock's jaxlib may hold the library itself, and may have a backend of the vendor that we lack."""
    for vendor, backend in {one.vendor: one for one in catalog().backends.values() if one.plugin}.items():
        if package.name != "jaxlib" or not package.build.startswith(vendor):
            continue
        any_plugin = re.sub(r"\d+", r"\\d+", backend.plugin)
        if not any(re.fullmatch(any_plugin, name) for name in package.depends) and not any(
            path.endswith(backend.library) for path in package.files
        ):
            yield f"a {vendor} build with no plugin falls back to the CPU"


def dist_info(package: Package) -> Iterator[str]:
    if sum(f"{folder}/RECORD" in package.files for folder in _dist_infos(package)) > 1:
        yield "it has several dist-info folders with a RECORD, so `conda list` shows all but one as pip's"
    for folder in _dist_infos(package):
        if f"{folder}/INSTALLER" not in package.files or not package.mentions(f"{folder}/INSTALLER", ["conda"]):
            yield f"{folder}/INSTALLER does not say conda"
        if f"{folder}/direct_url.json" in package.files:
            yield f"{folder}/direct_url.json records where it was built, and `pip freeze` prints that"


def licence(package: Package) -> Iterator[str]:
    if not any(path.is_file() and path.stat().st_size for path in (package.root / "info/licenses").rglob("*")):
        yield "info/licenses holds no licence"


def build_paths(package: Package) -> Iterator[str]:
    for path in package.files:
        if path not in package.relocated and (found := package.mentions(path, policy().build_paths)):
            yield f"{path} holds a path of the build machine ({found[0]})"
