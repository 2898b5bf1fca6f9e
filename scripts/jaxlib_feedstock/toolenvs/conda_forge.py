"""Solving against conda-forge, and installing from it, with no conda on the machine."""

import asyncio
import os
import queue
import threading
from collections.abc import Coroutine, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

import rattler
from filelock import FileLock
from rattler.exceptions import GatewayError, InstallerError, SolverError

from jaxlib_recipe.errors import FeedstockError, hide_credentials

from .. import caching
from . import condarc, network, shared

T = TypeVar("T")


class UnsolvableError(FeedstockError):
    """The channels have no set of packages that meets the request."""


class Machine(NamedTuple):
    """One that is described, so that all machines solve alike for it."""

    platform: str = "linux-64"
    driver: str = ""  # the newest CUDA that it supports
    glibc: str = "2.39"
    gpu: str = ""  # its compute capability

    def virtual_packages(self) -> list[rattler.GenericVirtualPackage]:
        system = self.platform.partition("-")[0]
        versions = {f"__{system}": {"linux": "6", "osx": "15", "win": "10.0.22000"}[system], "__cuda": self.driver}
        versions["__cuda_arch"] = self.gpu
        versions |= {"__unix": "" if system == "win" else "0", "__glibc": self.glibc if system == "linux" else ""}
        return [
            rattler.GenericVirtualPackage(rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0"))
            for name, version in versions.items()
            if version
        ]


def address(channel: str | Path) -> str:
    """Of a folder, or of a channel's name."""
    return (
        channel.as_uri() if isinstance(channel, Path) else rattler.Channel(condarc.settings().address(channel)).base_url
    )


def _awaited(work: Coroutine[object, object, T]) -> T:
    """In a thread of its own, so that Ctrl-C does not wait for rattler."""
    results: queue.Queue[T | Exception] = queue.Queue()

    def run() -> None:
        try:
            results.put(asyncio.run(work))
        except Exception as error:
            results.put(error)

    threading.Thread(target=run, daemon=True).start()
    if isinstance(result := results.get(), Exception):
        raise result
    return result


@cache
def _gateway(*addresses: str) -> rattler.Gateway:
    """It reads each channel's index once."""
    only_cached = os.environ.get(shared.OFFLINE) == "only"
    return rattler.Gateway(
        cache_dir=caching.folder("repodata"),
        default_config=rattler.SourceConfig(cache_action="force-cache-only" if only_cached else "cache-or-fetch"),
        client=shared.client(addresses, network.relay()),
    )


def forget(channel: str) -> None:
    """The next solve reads its index anew, whatever the server said of keeping it."""
    _gateway(address(channel)).clear_repodata_cache(address(channel), clear_disk=True)
    _gateway.cache_clear()


def solve(
    specs: Sequence[str],
    machine: Machine | None = None,
    *,
    first: Sequence[str | Path] = (),
    alone: bool = False,
    oldest: bool = False,
) -> list[rattler.RepoDataRecord]:
    """By default for this machine. The channels `first` come before conda-forge or, with `alone`, in its place.
    With `oldest`, each of `specs` gets its lowest version."""
    addresses = [address(one) for one in (first if alone else [*first, "conda-forge"])]
    try:
        return _awaited(
            rattler.solve(
                addresses,
                specs,
                gateway=_gateway(*addresses),
                strategy="lowest-direct" if oldest else "highest",
                platforms=[rattler.Subdir(machine.platform), "noarch"] if machine else None,
                virtual_packages=machine.virtual_packages() if machine else rattler.VirtualPackage.detect(),
            )
        )
    except SolverError as error:
        raise UnsolvableError(f"No set of packages meets {', '.join(specs)}:\n{hide_credentials(error)}") from error
    except GatewayError as error:
        raise FeedstockError(f"Cannot read a channel's index: {hide_credentials(error)}\n{network.HINT}") from error


def install(
    specs: Sequence[str], prefix: Path, machine: Machine | None = None, *, first: Sequence[str | Path] = ()
) -> dict[str, str]:
    """Return each installed package's version."""
    records = solve(specs, machine, first=first)
    packages = caching.folder("tool-packages")
    if machine:  # rattler tells cached packages apart by name, version and build alone
        packages = packages / machine.platform
    work = rattler.install(
        records,
        prefix,
        cache_dir=packages,
        platform=rattler.Subdir(machine.platform) if machine else None,
        client=shared.client(map(address, [*first, "conda-forge"]), network.relay()),
        show_progress=False,
    )
    try:
        with FileLock(caching.folder("tool-packages") / ".turn"):
            shared.drop_damaged(shared.folder_of(record, packages) for record in records)
            _awaited(work)
    except InstallerError as error:
        raise FeedstockError(f"Cannot install into {prefix}: {hide_credentials(error)}\n{network.HINT}") from error
    return {record.name.normalized: str(record.version) for record in records}
