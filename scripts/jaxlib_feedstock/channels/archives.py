"""Opening conda packages that may come from anyone."""

import re
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from conda_package_streaming import package_streaming

from jaxlib_recipe import audit
from jaxlib_recipe.errors import FeedstockError, UsageError

from .. import caching

MAX_ARCHIVE_BYTES = 4 << 30
MAX_UNPACKED_BYTES = 16 << 30
MAX_MEMBERS = 50_000
MAX_INFO_BYTES = 64 << 20


def _true_name(package: Path) -> str:
    """A .conda names its parts after itself, and a browser may have saved it under another name."""
    with package.open("rb") as file:
        if file.read(3) == b"BZh":
            return "package.tar.bz2"
    try:
        with zipfile.ZipFile(package) as archive:
            parts = [re.fullmatch(r"info-([^/]+)\.tar\.zst", name) for name in archive.namelist()]
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return ""
    return next((f"{part[1]}.conda" for part in parts if part), "")


@contextmanager
def _readable(package: Path) -> Iterator[None]:
    if not package.is_file() or not (package.name.endswith((".conda", ".bz2")) or _true_name(package)):
        raise UsageError(f"{package} is not a conda package. Give the path of a .conda or .tar.bz2 file.")
    if package.stat().st_size > MAX_ARCHIVE_BYTES:
        raise FeedstockError(f"{package} is over the limit of {MAX_ARCHIVE_BYTES >> 30} GiB for an archive.")
    damage = (EOFError, LookupError, RuntimeError, ValueError, tarfile.TarError, zipfile.BadZipFile, zlib.error)
    try:
        yield
    except (*damage, package_streaming.zstd.ZstdError, OSError) as error:
        if isinstance(error, OSError) and error.errno:  # the machine's fault; bz2 reports bad data with no errno
            raise
        raise FeedstockError(
            f"{package} is truncated or is not a conda package ({error}). Download or build it again."
        ) from error


def _members(package: Path, *components: str) -> Iterator[tuple[tarfile.TarFile, tarfile.TarInfo]]:
    total = count = 0
    name = _true_name(package) or package.name
    for component in components if name.endswith(".conda") else components[:1]:
        with package.open("rb") as file:
            for tar, member in package_streaming.stream_conda_component(name, file, component):
                total, count = total + member.size, count + 1
                too_much_info = member.name.startswith("info/") and member.size > MAX_INFO_BYTES
                if total > MAX_UNPACKED_BYTES or count > MAX_MEMBERS or too_much_info:
                    raise FeedstockError(
                        f"{package} unpacks to more than the limit: {MAX_UNPACKED_BYTES >> 30} GiB, "
                        f"{MAX_MEMBERS} files, or {MAX_INFO_BYTES >> 20} MiB for one metadata file."
                    )
                yield tar, member


def read_info(package: Path, *names: str) -> dict[str, bytes]:
    """Those of the named files that the package has under info/."""
    found = {}
    with _readable(package):
        for tar, member in _members(package, "info"):
            if (name := member.name.removeprefix("info/")) in names and (file := tar.extractfile(member)):
                found[name] = file.read()
    return found


def has_tests(package: Path) -> bool:
    with _readable(package):
        return any(member.name.startswith("info/test/run_test") for _, member in _members(package, "info"))


def check_whole(package: Path) -> None:
    with _readable(package):
        if zipfile.is_zipfile(package):
            with zipfile.ZipFile(package) as archive:
                if part := archive.testzip():
                    raise ValueError(f"{part} fails its checksum")
        for _ in _members(package, "info"):
            pass


def extract(package: Path, root: Path, *components: str) -> None:
    with _readable(package):
        _extract(package, root.resolve(), *components)


def _extract(package: Path, root: Path, *components: str) -> None:
    """Files and links alone. Debian 12's Python has no extraction filters."""
    for tar, member in _members(package, *components):
        if member.isdir():
            continue
        path = root / member.name
        linked = (path.parent if member.issym() else root) / member.linkname
        if not all(one.resolve().is_relative_to(root) for one in (path, path.parent, linked)):
            raise FeedstockError(f"{package} reaches outside its own folder with {member.name}. Do not install it.")
        path.parent.resolve().mkdir(parents=True, exist_ok=True)
        if member.issym():
            path.symlink_to(member.linkname)
        elif member.islnk():
            path.hardlink_to(linked)
        elif member.isfile() and (content := tar.extractfile(member)):
            with path.open("wb") as file:
                shutil.copyfileobj(content, file, 1 << 20)


def audit_archive(package: Path) -> list[audit.Finding]:
    with caching.scratch() as folder:
        extract(package, folder, "info", "pkg")
        return audit.audit(folder, label=str(package))
