"""recipe/index_patches.yaml, turned into the patch instructions that conda-index applies."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache

from rattler import MatchSpec
from rattler.exceptions import InvalidMatchSpecError

from jaxlib_recipe import RECIPE, schema, yamlfile

from . import coverage
from .records import Records

FILE = RECIPE / "index_patches.yaml"
INCOMPLETE = "jaxlib_incomplete"

Changes = dict[str, object]  # the keys of a repodata record that are replaced


@dataclass(frozen=True, kw_only=True)
class Constraint:
    packages: str
    add: str
    why: str

    def __post_init__(self) -> None:
        for text in (self.packages, self.add):
            try:
                MatchSpec(text)
            except InvalidMatchSpecError as error:
                raise ValueError(f"has '{text}', which is no conda spec such as 'flax >0.12.6' ({error})") from error


@dataclass(frozen=True, kw_only=True)
class Patches:
    pypi_names: Sequence[str]
    constraints: Sequence[Constraint]


@cache
def load() -> Patches:
    return schema.read(Patches, yamlfile.load(FILE), schema.Place(FILE, "See docs/channels.md."))


def changes(records: Records) -> dict[str, Changes]:
    """By SUBDIR/FILE."""
    # A solver ranks a package with track_features below every version that has none, and still takes it if asked.
    # It settles `jax` before `jaxlib`, so both need the mark.
    held = {gap[:3] for gap in coverage.gaps(records) if gap.has_older}
    held_releases = {release for _, release, _ in held}
    found = {}
    for file, record in sorted(records.items()):
        changed: Changes = {}
        if any(fnmatchcase(record.name, pattern) for pattern in load().pypi_names):
            changed["purls"] = [f"pkg:pypi/{record.name}"]
        added = [
            one.add for one in load().constraints if record.matches(one.packages) and one.add not in record.constrains
        ]
        if added:
            changed["constrains"] = [*record.constrains, *added]
        on_cpu = record.backend and not record.backend.own_projects
        if (on_cpu and (record.subdir, record.version, record.python) in held) or (
            record.name == "jax" and record.version in held_releases
        ):
            changed["track_features"] = f"{record.track_features} {INCOMPLETE}".strip()
        if changed:
            found[file] = changed
    return found
