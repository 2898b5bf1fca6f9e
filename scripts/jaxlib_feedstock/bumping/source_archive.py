"""Locking upstream's source archive, once the preflight of every source row has passed on it."""

import os
import tarfile
import zlib
from dataclasses import replace
from pathlib import Path

import requests

from jaxlib_recipe.backends import catalog
from jaxlib_recipe.bazel import driver, upstream
from jaxlib_recipe.bazel.plan import Goal, Host, make_plan
from jaxlib_recipe.bazel.settings import Settings
from jaxlib_recipe.errors import FeedstockError
from jaxlib_recipe.files import sha256
from jaxlib_recipe.locks import ARCHIVES, Lock, Source, archive_name, bazel_spec
from jaxlib_recipe.process import progress
from jaxlib_recipe.rows import row_in, slots

from .. import caching
from ..toolenvs import conda_forge, tools
from .pypi import PyPI, with_retries

MAX_BYTES = 512 << 20
MAX_UNPACKED_BYTES = 2 << 30


class UnavailableError(Exception):
    """The archive cannot be locked now. The wheels can be all the same."""


def lock(release: Lock, pypi: PyPI) -> Source:
    """`release` has all else."""
    with caching.scratch() as scratch:
        archive, tree = Path(scratch, archive_name(release.version)), Path(scratch, "jax")
        try:
            _download(archive, pypi)
            _unpack(archive, tree)
        except (requests.RequestException, tarfile.TarError, EOFError, zlib.error) as error:
            raise UnavailableError(f"cannot fetch {archive.name} ({type(error).__name__})") from error
        if release.source and release.source.sha256 != sha256(archive):
            raise UnavailableError(f"{archive.name} has another sha256 than its lock. Find out why")
        try:
            source = _read(release, tree, sha256(archive))
            _rehearse(replace(release, source=source), source, tree)
        except FeedstockError as error:
            reason = str(error).replace(f"{tree}", "the archive")
            raise UnavailableError(f"{release.version} fails the preflight: {reason}") from error
        return source


def _download(archive: Path, pypi: PyPI) -> None:
    if not (mirror := os.environ.get("JAXLIB_SOURCE_MIRROR", ARCHIVES)):
        raise UnavailableError("JAXLIB_SOURCE_MIRROR is empty, so no archive was fetched")

    def attempt() -> None:
        response = pypi.session.get(f"{mirror}/{archive.name}", timeout=pypi.timeout, stream=True)
        with response, archive.open("wb") as file:
            response.raise_for_status()
            for chunk in response.iter_content(1 << 20):
                file.write(chunk)
                if file.tell() > MAX_BYTES:
                    raise UnavailableError(f"{archive.name} is over the limit of {MAX_BYTES >> 20} MiB")

    with_retries(attempt)


def _unpack(archive: Path, tree: Path) -> None:
    """Its plain files, less the top folder."""
    total = 0
    with tarfile.open(archive) as tar:
        for member in tar:
            if (total := total + member.size) > MAX_UNPACKED_BYTES:
                raise UnavailableError(f"{archive.name} unpacks to over the limit of {MAX_UNPACKED_BYTES >> 30} GiB")
            parts = Path(member.name).parts[1:]
            if member.isfile() and parts and ".." not in parts and (file := tar.extractfile(member)):
                (path := tree.joinpath(*parts)).parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(file.read())


def _read(release: Lock, tree: Path, digest: str) -> Source:
    bazel = upstream.bazel_version(tree)
    try:
        conda_forge.solve([bazel_spec(bazel)], conda_forge.Machine())
    except conda_forge.UnsolvableError as error:
        raise UnavailableError(f"{release.version} needs Bazel {bazel}, which conda-forge cannot install") from error
    if not set(pythons := upstream.pythons(tree)) & set(release.pythons):
        raise FeedstockError("it has no build/requirements_lock file for any of the release's Pythons")
    backends = (one for one in catalog().backends.values() if "source" in one.rows and one.name in release.toolkits)
    toolchains = {backend.name: backend.lock_toolchain(tree, release) for backend in backends}
    return Source(sha256=digest, bazel=bazel, pythons=pythons, toolchains=toolchains)


def _rehearse(release: Lock, source: Source, tree: Path) -> None:
    progress(f"running the preflight on the source of {release.version}")
    plans = []
    for row in filter(None, (row_in(release, slot) for slot in slots() if slot.origin == "source")):
        folder = tree.parent
        host = Host(platform=row.platform, cores=1, memory_gb=8, cache=folder, output_base=folder / "out", salt="")
        plans.append(make_plan(row, Settings(), host, Goal(version=release.version, tree=tree)))
    if plans:
        driver.rehearse(plans, tree, bazel=tools.bazel(source.bazel))
