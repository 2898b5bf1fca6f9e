"""Runs in the uploader's environment: the hosted service's own client, one step of an upload at a time."""

import argparse
import sys
from contextlib import suppress
from pathlib import Path

from binstar_client import Binstar, errors
from binstar_client.inspect_package.conda import inspect_conda_package
from binstar_client.utils import get_server_api
from binstar_client.utils.config import PackageType

QUOTA_FULL = 402


def stage(api: Binstar, args: argparse.Namespace) -> None:
    """Every package gets the label, whether it was there or not."""
    for path in args.packages:
        package, release, file = inspect_conda_package(str(path))
        where = (args.owner, package["name"], release["version"])
        try:
            api.distribution(*where, file["basename"])
        except errors.NotFound:
            print(f"::progress::uploading {file['basename']}", flush=True)
            with suppress(errors.Conflict):
                api.add_package(*where[:2], package["summary"], package["license"], package_type=PackageType.CONDA)
            with suppress(errors.Conflict):
                api.add_release(*where, [], None, release)
            with suppress(errors.Conflict), path.open("rb") as content:  # another job was quicker
                described = {"dependencies": file["dependencies"], "attrs": file["attrs"], "channels": [args.label]}
                api.upload(*where, file["basename"], content, PackageType.CONDA, **described)
                continue
        api.add_channel(args.label, *where, file["basename"])


def promote(api: Binstar, args: argparse.Namespace) -> None:
    api.copy_channel(args.label, args.owner, args.to)


def discard(api: Binstar, args: argparse.Namespace) -> None:
    """The label goes, and with it the files that have no other."""
    for path in args.packages:
        package, release, file = inspect_conda_package(str(path))
        where = (args.owner, package["name"], release["version"], file["basename"])
        with suppress(errors.NotFound):
            if api.distribution(*where).get("labels") == [args.label]:
                api.remove_dist(*where)
    with suppress(errors.NotFound):
        api.remove_channel(args.label, args.owner)


def main() -> None:
    steps = {step.__name__: step for step in (stage, promote, discard)}
    parser = argparse.ArgumentParser()
    parser.add_argument("step", choices=steps)
    parser.add_argument("packages", nargs="+", type=Path)
    for option in ("--owner", "--label", "--to"):
        parser.add_argument(option, required=True)
    args = parser.parse_args()
    try:
        steps[args.step](get_server_api(), args)
    except (errors.BinstarError, OSError) as error:
        if QUOTA_FULL in error.args:
            sys.exit(f"error: The storage of {args.owner} is full. Remove an old release there, and run this again.")
        sys.exit(f"error: {error}\nCheck BINSTAR_TOKEN, and upload_to in recipe/backends.yaml.")


if __name__ == "__main__":
    main()
