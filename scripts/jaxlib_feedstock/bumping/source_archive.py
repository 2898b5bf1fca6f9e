"""Locking upstream's source archive: its hash, and the Bazel that it asks for."""

import os
import re
import tarfile
import tempfile
import zlib
from pathlib import Path

import requests

from jaxlib_recipe.files import sha256
from jaxlib_recipe.locks import ARCHIVES, Source, archive_name, bazel_spec

from ..toolenvs import conda_forge
from .pypi import PyPI, with_retries

MAX_BYTES = 512 << 20


class UnavailableError(Exception):
    """The archive cannot be locked now. The wheels can be all the same."""


def lock(version: str, pypi: PyPI) -> Source:
    mirror = os.environ.get("JAXLIB_SOURCE_MIRROR", ARCHIVES)
    if not mirror:
        raise UnavailableError("JAXLIB_SOURCE_MIRROR is empty, so no archive was fetched")
    with tempfile.TemporaryDirectory() as scratch:
        archive = Path(scratch, archive_name(version))

        def download() -> None:
            response = pypi.session.get(f"{mirror}/{archive.name}", timeout=pypi.timeout, stream=True)
            with response, archive.open("wb") as file:
                response.raise_for_status()
                for chunk in response.iter_content(1 << 20):
                    file.write(chunk)
                    if file.tell() > MAX_BYTES:
                        raise UnavailableError(f"{archive.name} is over the limit of {MAX_BYTES >> 20} MiB")

        try:
            with_retries(download)
            bazel = _bazel_version(archive)
        except (requests.RequestException, tarfile.TarError, EOFError, zlib.error) as error:
            raise UnavailableError(f"cannot fetch {archive.name} ({type(error).__name__})") from error
        try:
            conda_forge.solve([bazel_spec(bazel)], anywhere=True)
        except conda_forge.UnsolvableError as error:
            raise UnavailableError(f"{version} needs Bazel {bazel}, which conda-forge cannot install") from error
        return Source(sha256=sha256(archive), bazel=bazel)


def _bazel_version(archive: Path) -> str:
    with tarfile.open(archive) as tar:
        for member in tar.getmembers():
            file = tar.extractfile(member) if member.name.partition("/")[2] == ".bazelversion" else None
            if file and (found := re.match(rb"\d+\.\d+\.\d+", file.read(100))):
                return found[0].decode()
    raise UnavailableError(f"{archive.name} names no Bazel version")
