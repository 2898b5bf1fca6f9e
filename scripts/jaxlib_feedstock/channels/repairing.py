"""Checking every file of a channel against its index."""

import time
from pathlib import Path

from jaxlib_recipe.errors import FeedstockError
from jaxlib_recipe.files import sha256

from ..logged import say
from . import archives, records, sharing
from .editing import Editor

ASIDE = ".damaged"


def repair(editor: Editor) -> list[str]:
    """Return what was wrong. No file is deleted."""
    channel, listed, shown = editor.channel, records.listed(editor.channel, "repodata.json"), time.monotonic()
    files, unpatched = dict(records.files(channel)), records.listed(channel)
    findings = [f"{name} was in the index, and is missing" for name in sorted(listed.keys() - files.keys())]
    editor.held, unsound = {}, []
    for number, (name, path) in enumerate(files.items()):
        if time.monotonic() - shown > 5:
            say(f"checked {number} of {len(files)} files")
            shown = time.monotonic()
        said = listed.get(name) or unpatched.get(name)  # the owner's patches may hide a package
        try:
            record = records.of_package(path)
            if record.place(name) != name:
                raise FeedstockError(f"its name should be {record.place(name)}")
            if not said or said.get("sha256") != sha256(path):
                archives.check_whole(path)
                findings.append(f"{name} {'differed from' if said else 'was not in'} the index, and is a whole package")
        except FeedstockError:
            unsound.append(name)
            findings.append(f"{name} is damaged or misnamed, and is now in {ASIDE}. Publish it again")
        else:
            editor.held[name] = record
            sharing.share(path, channel)
    editor.unlist(unsound, afresh=True)
    for name in unsound:
        _set_aside(channel, name)
    return findings


def _set_aside(channel: Path, name: str) -> None:
    sharing.folder(channel / ASIDE, channel)
    (channel / name).rename(channel / ASIDE / f"{time.time_ns()}-{name.replace('/', '-')}")
