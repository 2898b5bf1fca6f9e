"""A channel's index: the repodata that solvers read, with our patches."""

import json
from pathlib import Path

from jaxlib_recipe import process
from jaxlib_recipe.errors import FeedstockError
from jaxlib_recipe.files import write_text

from ..toolenvs import tools
from . import patches, records

INSTRUCTIONS = "patch_instructions.json"  # conda-index applies it, whoever runs conda-index
OWNERS_INSTRUCTIONS = "own_patch_instructions.json"
_MARK = "written_by_jaxlib_feedstock"


def write(channel: Path) -> None:
    """conda-index swaps each index file in whole."""
    (channel / "noarch").mkdir(parents=True, exist_ok=True)
    for path, text in _instructions(channel).items():
        if _is_the_owners(path):
            path.replace(path.with_name(OWNERS_INSTRUCTIONS))
        write_text(path, text)
    conda = tools.ensure("conda-build", tools.BUILD)
    process.run(
        [conda.program("python"), tools.WORKERS / "index_worker.py", channel],
        env=conda.environ(),
        failure=f"Cannot index {channel}. Its old index is still whole. Mend this, and run the command again:",
    )


def names(channel: Path, package: str) -> bool:
    """`package` is SUBDIR/FILE."""
    repodata = (channel / package).with_name("repodata.json")
    return repodata.exists() and f'"{Path(package).name}"'.encode() in repodata.read_bytes()


def has_current_patches(channel: Path) -> bool:
    return all(path.exists() and path.read_bytes() == text.encode() for path, text in _instructions(channel).items())


def _is_the_owners(path: Path) -> bool:
    return path.exists() and _MARK.encode() not in path.read_bytes()


def _instructions(channel: Path) -> dict[Path, str]:
    """Ours, under any that the channel's owner wrote."""
    listed = records.of_channel(channel)
    changes, texts = patches.changes(listed), {}
    for subdir in {Path(name).parent.name for name in listed}:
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
        texts[path] = json.dumps({_MARK: True, **merged}, indent=1) + "\n"
    return texts
