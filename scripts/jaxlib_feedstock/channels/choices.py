"""Which build each kind of machine gets from a channel, by a real solve."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from jaxlib_recipe import pythons
from jaxlib_recipe.backends import catalog

from ..toolenvs import conda_forge
from ..toolenvs.conda_forge import Machine


class Choice(NamedTuple):
    version: str
    build: str


def machines(platform: str) -> Iterator[tuple[str, Machine, str]]:
    """Each kind with its description, and the backend that is meant for it."""
    yield "no GPU", Machine(platform), "cpu"
    backends = [
        one for one in catalog().backends.values() if one.cuda_version and platform in one.rows.get("wheel", ())
    ]
    for backend in backends:
        yield f"CUDA {backend.cuda_version} driver", Machine(platform, backend.cuda_version), backend.name
    if backends[1:]:
        newest = backends[-1].cuda_version
        yield f"CUDA {newest} driver, V100", Machine(platform, newest, gpu="7.0"), backends[0].name


def of(channel: str | Path, machine: Machine, python: str, *specs: str, alone: bool = False) -> Choice | None:
    """What `jax` brings, or None if there is no solution."""
    wanted = ["jax", f"python {pythons.variant(python)}", *specs]
    try:
        solved = conda_forge.solve(wanted, machine, first=[channel], alone=alone)
    except conda_forge.UnsolvableError:
        return None
    return next((Choice(str(one.version), str(one.build)) for one in solved if one.name.normalized == "jaxlib"), None)
