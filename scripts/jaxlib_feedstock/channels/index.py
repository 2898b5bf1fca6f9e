"""A channel's index: the repodata that solvers read, with our patches."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

from jaxlib_recipe import process
from jaxlib_recipe.errors import FeedstockError

from .. import caching
from ..toolenvs import tools
from . import patches, records, sharing
from .records import Records

INSTRUCTIONS = "patch_instructions.json"  # conda-index applies it, whoever runs conda-index
OWNERS_INSTRUCTIONS = "own_patch_instructions.json"
_MARK = "written_by_jaxlib_feedstock"
_CACHE = ".cache/cache.db"  # conda-index's, which saves it from reading every package again
_OTHER_FORMS = re.compile(r"(current_)?repodata(_from_packages)?(\.json\.\w+|\.jlap|_shards.*\.zst)")


def write(channel: Path, held: Records, *, afresh: bool = False) -> None:
    """Make the index name exactly `held`. conda-index runs on a scratch folder of links, and each file that it
    writes is then swapped in whole."""
    conda, instructions = tools.ensure("conda-build", tools.BUILD), _instructions(channel, held)
    with caching.scratch() as scratch, ExitStack() as renames:
        for subdir, text in instructions.items():
            sharing.folder(channel / subdir, channel)
            (scratch / subdir / _CACHE).parent.mkdir(parents=True)
            (scratch / subdir / INSTRUCTIONS).write_text(text, encoding="utf-8", newline="\n")
            if not afresh and os.access(channel / subdir / _CACHE, os.R_OK):
                shutil.copyfile(channel / subdir / _CACHE, scratch / subdir / _CACHE)
        for name in held:
            (shutil.copy2 if os.name == "nt" else os.symlink)(channel / name, scratch / name)
        process.run(
            [conda.program("python"), tools.WORKERS / "index_worker.py", scratch, channel.name],
            env=conda.environ(),
            failure=f"Cannot index {channel}. Its old index is still whole. Mend this, or run `channel repair`:",
        )
        made = set(_written(scratch, held))
        for name in sorted(name for name in made if not _is_the_owners_page(channel / name)):
            shutil.copyfile(scratch / name, renames.enter_context(sharing.writing(channel / name, channel)))
        for folder in (channel / subdir for subdir in instructions):
            if _is_the_owners(folder / INSTRUCTIONS):
                (folder / INSTRUCTIONS).replace(folder / OWNERS_INSTRUCTIONS)
            for path in folder.glob("*repodata*"):  # solvers prefer these, and nothing would keep them true
                if _OTHER_FORMS.fullmatch(path.name) and f"{folder.name}/{path.name}" not in made:
                    path.unlink()
            _keep_cache(scratch / folder.name / _CACHE, folder / _CACHE, channel)


def _written(scratch: Path, held: Records) -> Iterator[str]:
    for path in (*scratch.glob("[!.]*"), *scratch.glob("[!.]*/[!.]*")):
        if (name := path.relative_to(scratch).as_posix()) not in held and path.is_file():
            yield name


def _keep_cache(made: Path, target: Path, channel: Path) -> None:
    with suppress(FeedstockError, OSError):  # without it, the next run is only slower
        sharing.folder(target.parent, channel)
        with sharing.writing(target, channel) as scratch:
            shutil.copyfile(made, scratch)


def is_current(channel: Path, held: Records) -> bool:
    for subdir, text in _instructions(channel, held).items():
        path = channel / subdir / INSTRUCTIONS
        if not (path.with_name("repodata.json").exists() and path.exists() and path.read_bytes() == text.encode()):
            return False
    sizes = {name: said.get("size") for name, said in records.listed(channel).items()}
    return sizes == {name: (channel / name).stat().st_size for name in held}


def _is_the_owners_page(path: Path) -> bool:
    is_page = path.name == "index.html" and path.exists()
    return is_page and not re.search(rb"<address>Updated: .* - Files: \d+</address>", path.read_bytes())


def _is_the_owners(path: Path) -> bool:
    return path.exists() and _MARK.encode() not in path.read_bytes()


def _instructions(channel: Path, held: Records) -> dict[str, str]:
    """By subdir: ours, under any that the channel's owner wrote."""
    changes, texts = patches.changes(held), {}
    for subdir in {"noarch", *(folder.name for folder in records.subdirs(channel))}:
        path = channel / subdir / INSTRUCTIONS
        own = path if _is_the_owners(path) else path.with_name(OWNERS_INSTRUCTIONS)
        try:
            merged = {"patch_instructions_version": 1, **(json.loads(own.read_bytes()) if own.exists() else {})}
            for name, changed in changes.items():
                if (file := Path(name)).parent.name == subdir:
                    section = merged.setdefault(records.SECTIONS[file.suffix], {})
                    section[file.name] = changed | section.get(file.name, {})
        except (AttributeError, TypeError, ValueError) as error:
            raise FeedstockError(f"{own} holds no patch instructions ({error}). Correct or delete it.") from error
        texts[subdir] = json.dumps({_MARK: True, **merged}, indent=1) + "\n"
    return texts
