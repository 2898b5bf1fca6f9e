"""Rules about a package's binaries. Each yields one message per fault."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from packaging.version import Version

from ..backends import catalog
from ..binaries import Binary
from .package import Package
from .policy import policy
from .specs import admits


def architecture(package: Package) -> Iterator[str]:
    platform = catalog().platforms.get(package.subdir)
    for path, binary in package.binaries.items():
        if package.noarch or (platform and (binary.format, binary.machine) != (platform.format, platform.machine)):
            yield f"{path} is {binary.format} for {binary.machine}, in a package for {package.subdir}"


def _of_format(package: Package, name: str) -> list[tuple[str, Binary]]:
    return [(path, binary) for path, binary in package.binaries.items() if binary.format == name]


def _resolved(path: str, entry: str) -> str:
    """Where a search path of the file `path` leads, from the prefix."""
    origin = posixpath.dirname(path) or "."
    return posixpath.normpath(re.sub(r"^(\$ORIGIN|\$\{ORIGIN\}|@loader_path)", lambda _: origin, entry))


def _folders(path: str, binary: Binary) -> dict[str, str]:
    return {entry: _resolved(path, entry) for entry in binary.rpath + binary.runpath}


def _dlopened(package: Package, path: str) -> list[str]:
    """In a vendor's files, what gives a library away is the name of a function that is looked up in it."""
    backends = [backend for backend in catalog().backends.values() if backend.vendor in path]
    markers = {name: soname for backend in backends for name, soname in backend.audit_rules.dlopened.items()}
    return [markers[found] for found in package.mentions(path, markers)]


def rpath(package: Package) -> Iterator[str]:
    if package.backend and not package.backend.relinked:
        return
    allowed = package.backend.system_folders if package.backend else []
    # Mach-O files keep Bazel's relative leftovers, since a change would void upstream's signature.
    for path, binary in _of_format(package, "mach-o"):
        for entry in binary.rpath:
            if not entry.startswith(("@loader_path", "@executable_path")):
                yield f"{path} searches '{entry}', which is not relative to the file"
    for path, binary in _of_format(package, "elf"):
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
    yield from (*_sonames(package), *_install_names(package), *_dlls(package))


def _providers(name: str) -> Sequence[str]:
    return next((packages for pattern, packages in policy().providers.items() if re.fullmatch(pattern, name)), ())


def _not_provided(package: Package, name: str) -> str:
    """Why a library from outside the package will not do, or nothing."""
    if re.fullmatch(policy().must_be_static, name):
        return "a shared abseil, gRPC or protobuf, which aborts beside a second copy"
    if not any(provider in package.depends for provider in _providers(name)):
        return f"{name}, and {' or '.join(_providers(name)) or 'its package'} is not a dependency"
    return ""


def _install_names(package: Package) -> Iterator[str]:
    for path, binary in _of_format(package, "mach-o"):
        folders = _folders(path, binary).values()
        for name in binary.needed:
            if re.fullmatch(policy().macos_system, name):
                continue
            file = posixpath.basename(name)
            places = [_resolved(path, name.replace("@rpath", entry)) for entry in binary.rpath or [""]]
            if not name.startswith(("@rpath/", "@loader_path/")):
                yield f"{path} links {name}, which is neither the system's nor relative to the file"
            elif any(place in package.files for place in places):
                continue
            elif own := [one for one in package.files if posixpath.basename(one) == file]:
                yield f"{path} links {own[0]}, and its RPATH does not lead there"
            elif fault := _not_provided(package, file):
                yield f"{path} links {fault}"
            elif "lib" not in folders:
                yield f"{path} links {file}, and its RPATH does not lead to the prefix's lib"


def _dlls(package: Package) -> Iterator[str]:
    """A DLL is found beside the file, or was loaded already by a package above it."""
    for path, binary in _of_format(package, "pe"):
        reached = {"Library/bin", *map(str, PurePosixPath(path).parents)}
        for name in binary.needed:
            own = [file for file in package.files if posixpath.basename(file).lower() == name]
            if re.fullmatch(policy().windows_system, name) or any(posixpath.dirname(one) in reached for one in own):
                continue
            python = re.fullmatch(r"python3(\d+)t?\.dll", name)
            if own:
                yield f"{path} links {own[0]}, in a folder that Windows does not search"
            elif fault := _not_provided(package, name):
                yield f"{path} links {fault}"
            elif python and [n for n in range(9, 30) if admits(package.depends["python"], f"3.{n}.99")] != [
                int(python[1])
            ]:
                yield f"{path} links {name}, and the package allows another Python"


def _sonames(package: Package) -> Iterator[str]:
    for path, binary in _of_format(package, "elf"):
        folders = _folders(path, binary).values()
        for soname in (*binary.needed, *_dlopened(package, path)):
            how = "links" if soname in binary.needed else "opens"
            if re.fullmatch(policy().system, soname) or (package.backend and package.backend.is_external(soname)):
                continue
            if own := [file for file in package.files if posixpath.basename(file) == soname]:
                if not any(posixpath.dirname(file) in folders for file in own):
                    yield f"{path} {how} {own[0]}, and its RPATH does not lead there"
                continue
            excused = re.fullmatch(f"{policy().must_be_static}|{policy().unversioned}", soname)
            if how == "links" and soname.endswith(".so") and not excused:
                yield f"{path} links the unversioned {soname}, which only a -dev package has"
            elif fault := _not_provided(package, soname):
                yield f"{path} {how} {fault}"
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
