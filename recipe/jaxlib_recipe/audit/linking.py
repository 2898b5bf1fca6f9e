"""Rules about a package's binaries. Each yields one message per fault."""

import posixpath
import re
from collections.abc import Iterator

from packaging.version import Version

from ..backends import catalog
from ..binaries import Binary
from .package import Package
from .policy import policy


def architecture(package: Package) -> Iterator[str]:
    platform = catalog().platforms.get(package.subdir)
    for path, binary in package.binaries.items():
        if package.noarch or (platform and (binary.format, binary.machine) != (platform.format, platform.machine)):
            yield f"{path} is {binary.format} for {binary.machine}, in a package for {package.subdir}"


def _folders(path: str, binary: Binary) -> dict[str, str]:
    """Each search path entry, and where it leads from the prefix."""
    origin = posixpath.dirname(path) or "."
    return {
        entry: posixpath.normpath(re.sub(r"^\$(ORIGIN|\{ORIGIN\})", lambda _: origin, entry))
        for entry in binary.rpath + binary.runpath
    }


def _dlopened(package: Package, path: str) -> list[str]:
    """In a vendor's files, what gives a library away is the name of a function that is looked up in it."""
    backends = [backend for backend in catalog().backends.values() if backend.vendor in path]
    markers = {name: soname for backend in backends for name, soname in backend.audit_rules.dlopened.items()}
    return [markers[found] for found in package.mentions(path, markers)]


def rpath(package: Package) -> Iterator[str]:
    allowed = package.backend.system_folders if package.backend else []
    for path, binary in package.binaries.items():
        for entry, folder in _folders(path, binary).items():
            if entry in allowed:
                continue
            if not entry.startswith(("$ORIGIN", "${ORIGIN}")):
                yield f"{path} searches '{entry}', which is not relative to the file"
            elif folder.split("/")[0] == "..":
                yield f"{path} searches {entry}, which is outside the prefix"
            elif re.search(policy().rpath_leftovers, entry):
                yield f"{path} searches {entry}, a leftover of the wheel's build"
        if binary.runpath:
            yield f"{path} has DT_RUNPATH, which LD_LIBRARY_PATH overrides; it needs DT_RPATH"


def sonames(package: Package) -> Iterator[str]:
    for path, binary in package.binaries.items():
        folders = _folders(path, binary).values()
        for soname in (*binary.needed, *_dlopened(package, path)):
            how = "links" if soname in binary.needed else "opens"
            if re.fullmatch(policy().system, soname) or (package.backend and package.backend.is_external(soname)):
                continue
            if own := [file for file in package.files if posixpath.basename(file) == soname]:
                if not any(posixpath.dirname(file) in folders for file in own):
                    yield f"{path} {how} {own[0]}, and its RPATH does not lead there"
                continue
            providers = next((v for k, v in policy().providers.items() if re.fullmatch(k, soname)), ())
            if re.fullmatch(policy().must_be_static, soname):
                yield f"{path} {how} a shared abseil, gRPC or protobuf, which aborts beside a second copy"
            elif how == "links" and soname.endswith(".so"):
                yield f"{path} links the unversioned {soname}, which only a -dev package has"
            elif not any(name in package.depends for name in providers):
                yield f"{path} {how} {soname}, and {' or '.join(providers) or 'its package'} is not a dependency"
            elif "lib" not in folders:
                yield f"{path} {how} {soname}, and its RPATH does not lead to the prefix's lib"


def executable_stack(package: Package) -> Iterator[str]:
    for path, binary in package.binaries.items():
        if binary.executable_stack:
            yield f"{path} asks for an executable stack, which glibc 2.41 refuses"


def symbol_versions(package: Package) -> Iterator[str]:
    for path, binary in package.binaries.items():
        needs: dict[str, list[str]] = {}
        for name in binary.symbol_versions:
            if match := re.fullmatch(r"(GLIBC|MACOS)_(\d+(?:\.\d+)*)", name):
                needs.setdefault({"GLIBC": "__glibc", "MACOS": "__osx"}[match[1]], []).append(match[2])
            elif name in policy().libstdcxx:
                provider = "libstdcxx-ng" if "libstdcxx-ng" in package.depends else "libstdcxx"
                needs.setdefault(provider, []).append(policy().libstdcxx[name])
        for dependency, versions in needs.items():
            newest = max(versions, key=Version)
            if package.admits_older(dependency, newest):
                yield f"{path} needs {dependency} >={newest}, and the package allows an older one"
