"""`ecosystem`: do conda-forge's newest libraries work beside a release, and if not, what should the index say?"""

import json
from argparse import Namespace
from pathlib import Path

from rattler import Version

from jaxlib_recipe import pythons
from jaxlib_recipe.errors import UsageError

from .. import caching
from ..bumping import ecosystem
from ..channels import patches, records
from ..selection import this_platform
from ..toolenvs import conda_forge


def run(args: Namespace) -> int:
    known = ecosystem.samples()
    if unknown := [name for name in args.libraries if name not in known]:
        raise UsageError(f"There is no sample for {unknown[0]}. Valid: {', '.join(known)}.")
    jaxlib = _cpu_build(args.source, args.release and args.release.removeprefix("v"))
    base = [f"jax =={jaxlib.version}", f"jaxlib =={jaxlib.version} {jaxlib.build}"]
    print(f"beside jax {jaxlib.version}, on Python {jaxlib.python}:", flush=True)
    to_add = []
    for library in args.libraries or known:
        with caching.scratch() as scratch:
            try:
                version = conda_forge.install([*base, library], scratch, first=[args.source])[library]
            except conda_forge.UnsolvableError:
                ours = [one.add for one in patches.load().constraints if one.add.split()[0] == library]
                print(f"  {library}: no version installs" + "".join(f"; the index has {spec}" for spec in ours))
                continue
            fault = ecosystem.fault(scratch, library)
        print(f"  {library} {version}: {f'FAILS with {fault}' if fault else 'works'}", flush=True)
        if fault:
            to_add.append({"packages": f"jax >={jaxlib.version}", "add": f"{library} >{version}", "why": fault})
    if to_add:
        print(f"Add under `constraints` in recipe/{patches.FILE.name}:")
        print(*(f"  - {json.dumps(entry)}" for entry in to_add), sep="\n")
    return int(bool(to_add))


def _cpu_build(channel: Path, release: str | None) -> records.Record:
    """The newest release, on its oldest Python, which has the most libraries."""
    found = [
        one
        for one in records.of_channel(channel).values()
        if one.subdir == this_platform() and one.backend and not one.backend.own_projects
        if release in (None, one.version)
    ]
    if not found:
        raise UsageError(
            f"{channel} has no CPU build{f' of {release}' if release else ''} for {this_platform()}. "
            "Run `build cpu` first, or name its output with --from."
        )
    found.sort(key=lambda one: (pythons.order(one.python), -one.build_number))
    return max(found, key=lambda one: Version(one.version))
