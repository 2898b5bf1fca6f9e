"""Solving against conda-forge, and installing from it, with no conda on the machine."""

import asyncio
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import rattler
import yaml
from rattler.exceptions import GatewayError, InstallerError, SolverError

from jaxlib_recipe.errors import FeedstockError
from jaxlib_recipe.files import cache_dir

_NETWORK_HINT = "Check the network, and channel_alias in your conda settings."


class UnsolvableError(FeedstockError):
    """conda-forge has no set of packages that meets the request."""


def _channel() -> rattler.Channel:
    alias = os.environ.get("CONDA_CHANNEL_ALIAS")
    condarc = Path(os.environ.get("CONDARC") or Path.home() / ".condarc")
    if not alias and condarc.is_file():
        alias = (yaml.safe_load(condarc.read_bytes()) or {}).get("channel_alias")
    return rattler.Channel("conda-forge", rattler.ChannelConfig(alias) if alias else None)


@cache
def _gateway() -> rattler.Gateway:
    """It reads each channel's index once."""
    return rattler.Gateway(cache_dir=cache_dir() / "repodata")


def solve(
    specs: Sequence[str], *, anywhere: bool = False, driver: str = "", local: Path | None = None, oldest: bool = False
) -> list[rattler.RepoDataRecord]:
    """Solve for this machine or, with `anywhere` or a CUDA `driver`, for a current linux-64 one, so that all
    machines agree. The channel in the folder `local` comes before conda-forge. With `oldest`, each of `specs`
    gets its lowest version."""
    anywhere = anywhere or bool(driver)
    virtual = [
        rattler.GenericVirtualPackage(rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0"))
        for name, version in (("__unix", "0"), ("__linux", "6"), ("__glibc", "2.39"), ("__cuda", driver))
        if version
    ]
    try:
        return asyncio.run(
            rattler.solve(
                [rattler.Channel(local.as_uri()), _channel()] if local else [_channel()],
                specs,
                gateway=_gateway(),
                strategy="lowest-direct" if oldest else "highest",
                platforms=["linux-64", "noarch"] if anywhere else None,
                virtual_packages=virtual if anywhere else rattler.VirtualPackage.detect(),
            )
        )
    except SolverError as error:
        raise UnsolvableError(f"conda-forge cannot meet {', '.join(specs)}:\n{error}") from error
    except GatewayError as error:
        raise FeedstockError(f"Cannot read conda-forge's index: {error}\n{_NETWORK_HINT}") from error


def install(specs: Sequence[str], prefix: Path, *, local: Path | None = None) -> dict[str, str]:
    """Return each installed package's version."""
    records = solve(specs, local=local)
    try:
        asyncio.run(rattler.install(records, prefix, cache_dir=cache_dir() / "tool-packages", show_progress=False))
    except InstallerError as error:
        raise FeedstockError(f"Cannot install into {prefix}: {error}\n{_NETWORK_HINT}") from error
    return {record.name.normalized: str(record.version) for record in records}
