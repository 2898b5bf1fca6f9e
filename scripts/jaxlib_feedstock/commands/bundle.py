"""`bundle`: one channel with all that some specs need, for a machine with no network."""

import hashlib
import json
import re
import shlex
import shutil
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import urllib3
from rattler import RepoDataRecord
from rattler.exceptions import InvalidMatchSpecError

from jaxlib_recipe.backends import catalog
from jaxlib_recipe.errors import FeedstockError, UsageError, hide_credentials
from jaxlib_recipe.files import replacing

from .. import caching
from ..channels import editing, index, records, sharing
from ..logged import say
from ..selection import this_platform
from ..toolenvs import conda_forge, network


def run(args: Namespace) -> None:
    machine = _machine(args)
    editing.check_exists(args.source)
    editing.check_folder(args.output)
    if args.output.resolve() == args.source.resolve():
        raise UsageError("--output is the channel of --from. Name another folder for the bundle.")
    wanted = [*args.specs, "pip"]  # conda adds it to every Python
    solved = conda_forge.solve(wanted, machine, first=[args.source])
    say(f"{len(solved)} packages, {sum(record.size or 0 for record in solved) / 1e6:.0f} MB")
    files = {f"{record.subdir}/{record.file_name}": (record, _fetched(record)) for record in solved}
    with editing.opened(args.output) as editor:
        _keep_patches(args.output, solved)
        editor.add({name: path for name, (record, path) in files.items() if not _is_whole(args.output / name, record)})
    conda_forge.solve(wanted, machine, first=[args.output], alone=True)

    for record in (record for record in solved if record.name.normalized == "jaxlib"):
        say(f"{args.output} has jaxlib {record.version} {record.build}, and all that it needs")
        if machine.driver and str(record.build).startswith("cpu"):
            print(f"warning: that is the CPU build, though --cuda {machine.driver} was given.", file=sys.stderr)
    override = [f"CONDA_OVERRIDE_CUDA={machine.driver}"] if machine.driver else []
    # With --offline and an empty cache, conda does not read even a local index.
    command = ["conda", "create", "-n", "jax", "--override-channels", "-c", args.output.as_uri()]
    print(f"\nCopy the folder to the machine, and install with:\n  {shlex.join([*override, *command, *args.specs])}")


def _machine(args: Namespace) -> conda_forge.Machine:
    platform = args.platform or this_platform()
    if platform not in catalog().platforms:
        raise UsageError(f"Unknown platform {platform}. Valid: {', '.join(catalog().platforms)}.")
    driver = re.sub(r"^cuda\s*", "", args.cuda or "")
    for option, value in (("--cuda", driver), ("--glibc", args.glibc)):
        if value and not re.fullmatch(r"\d\d?(\.\d+){0,2}", value):
            raise UsageError(f"{option} is '{value}'. Give a version as nvidia-smi or ldd shows it: 12.4, or 2.28.")
    for text in args.specs:
        try:
            records.spec(text)
        except InvalidMatchSpecError as error:
            raise UsageError(f"'{text}' is no conda spec such as 'python=3.12' ({error}).") from error
    return conda_forge.Machine(platform, driver, args.glibc)


def _is_whole(path: Path, record: RepoDataRecord) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256" if record.sha256 else "md5").digest() == (record.sha256 or record.md5)


def _fetched(record: RepoDataRecord) -> Path:
    if record.url.startswith("file:"):
        path = Path(url2pathname(urlsplit(record.url).path))
        if not _is_whole(path, record):
            raise FeedstockError(f"{path} differs from its channel's index. Run `channel repair` on that channel.")
        return path
    path = caching.folder("archives") / record.subdir / Path(record.file_name).name
    if _is_whole(path, record):
        return path
    say(f"fetching {record.file_name} ({(record.size or 0) / 1e6:.0f} MB)")
    with replacing(path) as scratch:
        try:
            with network.request(record.url) as answer, scratch.open("wb") as file:
                answer.raise_for_status()
                shutil.copyfileobj(answer.raw, file, 1 << 20)
        except (OSError, urllib3.exceptions.HTTPError) as error:
            raise FeedstockError(f"Cannot fetch {path.name}: {hide_credentials(error)}\n{network.HINT}") from error
        if not _is_whole(scratch, record):
            raise FeedstockError(f"{path.name} arrived with another hash than the index gives. Check your mirror.")
    return path


def _keep_patches(channel: Path, solved: Sequence[RepoDataRecord]) -> None:
    """conda-forge corrects dependencies in its index, and the packages know nothing of it."""
    for subdir in {record.subdir for record in solved}:
        path = channel / subdir / index.OWNERS_INSTRUCTIONS
        sharing.folder(path.parent, channel)
        instructions = json.loads(path.read_bytes()) if path.exists() else {}
        for record in (record for record in solved if record.subdir == subdir):
            section = instructions.setdefault(records.SECTIONS[Path(record.file_name).suffix], {})
            section[record.file_name] = {"depends": record.depends, "constrains": record.constrains}
        with sharing.writing(path, channel) as scratch:
            scratch.write_text(json.dumps(instructions, indent=1), encoding="utf-8")
