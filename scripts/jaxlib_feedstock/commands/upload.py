"""`upload`: a set of packages into a hosted channel, at once or not at all.

They go up under a label of their own, which no user reads. One request then gives them all the channel's label.
"""

import os
import secrets
import time
from argparse import Namespace
from collections.abc import Callable, Iterator

from rattler import Version

from jaxlib_recipe.backends import catalog
from jaxlib_recipe.errors import FeedstockError, hide_credentials

from .. import caching, logged
from ..channels import choices, coverage, publishing, records
from ..channels.records import Record, Records
from ..toolenvs import conda_forge, network, tools

PAUSE_SECONDS = 15


def run(args: Namespace) -> None:
    if not (token := os.environ.get("BINSTAR_TOKEN", "").strip()):
        print("BINSTAR_TOKEN is not set, so nothing was uploaded.")
        return
    owner, label = catalog().upload_to.split()
    packages = publishing.collect(args.sources)
    new = {name: records.of_package(path) for name, path in packages.items()}
    for backend in catalog().backends.values():
        if backend.terms and any(record.name == backend.plugin for record in new.values()):
            raise FeedstockError(f"Nothing was uploaded. {backend.terms.notice} Build without {backend.name}.")
    served = owner if label == "main" else f"{owner}/label/{label}"
    before = _hosted(served, {record.subdir for record in new.values()})
    if faults := list(coverage.faults(before, before | new)):
        raise FeedstockError("\n  ".join(["Nothing was uploaded:", *map(str, faults)]))
    publishing.audit({name: path for name, path in packages.items() if name not in before})

    client, staging = tools.ensure("uploader", tools.UPLOADER), f"staging-{secrets.token_hex(4)}"

    def step(name: str, what: str) -> None:
        worker = [client.program("python"), tools.WORKERS / "upload_worker.py", name, *packages.values()]
        logged.run(
            [*map(str, worker), f"--owner={owner}", f"--label={staging}", f"--to={label}"],
            log=caching.folder("work") / f"upload-{name}.log",
            env=client.environ(BINSTAR_API_TOKEN=token),
            what=what,
        )

    if new.keys() - before.keys():
        try:
            step("stage", "uploading, so users see no change")
            hidden = f"{owner}/label/{staging}"
            _expect(hidden, lambda: _uninstallable(hidden, new), args.wait, "Users see no change, since:")
            step("promote", f"giving the packages the label {label}")
        finally:
            step("discard", f"removing the label {staging}")
    after = before | new
    _expect(served, lambda: _wrong_choices(served, new, after), args.wait, f"The packages are in {served}, but:")
    print(f"{served}: {len(new.keys() - before.keys())} packages added. A solver gives each kind of machine its build.")


def _hosted(channel: str, subdirs: set[str]) -> dict[str, Record]:
    found: dict[str, Record] = {}
    for subdir in subdirs:
        try:
            answer = network.request(f"{conda_forge.address(channel).rstrip('/')}/{subdir}/repodata.json")
            if answer.status_code != 404:  # a new channel
                answer.raise_for_status()
                found |= {name: Record.of(said) for name, said in records.entries(answer.content, subdir).items()}
        except OSError as error:
            raise FeedstockError(f"Cannot read {channel}: {hide_credentials(error)}\n{network.HINT}") from error
    return found


def _expect(channel: str, check: Callable[[], Iterator[str]], seconds: int, failure: str) -> None:
    """The service takes a while to write its index."""
    logged.say(f"solving against {channel}")
    deadline = time.monotonic() + seconds
    while True:
        conda_forge.forget(channel)
        try:
            faults = list(check())
        except FeedstockError as error:
            faults = [str(error)]
        if not faults:
            return
        if time.monotonic() > deadline:
            raise FeedstockError("\n  ".join([failure, *faults, "Mend that, and run this again."]))
        logged.say(f"  not yet: {faults[0]}")
        time.sleep(PAUSE_SECONDS)


def _uninstallable(channel: str, new: Records) -> Iterator[str]:
    for name, record in new.items():
        if record.backend:
            machine = conda_forge.Machine(record.subdir, record.backend.cuda_version)
            if not choices.of(channel, machine, record.python, f"jaxlib =={record.version} {record.build}"):
                yield f"{name} cannot be installed with `jax` and conda-forge"


def _wrong_choices(channel: str, new: Records, after: Records) -> Iterator[str]:
    """Each kind of machine should get its own backend, at the newest release that has it."""
    yield from _uninstallable(channel, new)
    for subdir, python in sorted({(one.subdir, one.python) for one in new.values() if one.backend}):
        builds = [one for one in after.values() if (one.subdir, one.python) == (subdir, python)]
        for kind, machine, backend in choices.machines(subdir):
            if meant := [one for one in builds if one.backend and one.backend.name == backend]:
                newest = max(meant, key=lambda one: Version(one.version)).version
                choice = choices.of(channel, machine, python)
                if choice not in [(newest, one.build) for one in meant if one.version == newest]:
                    got = " ".join(choice or ["no solution"])
                    yield f"{subdir}, {kind}, Python {python}: `jax` gives {got}, and not {backend} {newest}"
