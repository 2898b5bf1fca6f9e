"""A wheel's dependencies, in conda's names."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from packaging.metadata import parse_email
from packaging.specifiers import SpecifierSet

from jaxlib_recipe.backends import catalog
from jaxlib_recipe.errors import FeedstockError
from jaxlib_recipe.requirements import conda_spec, dependencies, required


@dataclass(frozen=True, kw_only=True)
class Floors:
    python: str
    requires: dict[str, str]
    optional: dict[str, str]


@contextmanager
def _metadata(wheel: Path) -> Iterator[bytes]:
    try:
        with zipfile.ZipFile(wheel) as archive:
            (name,) = (name for name in archive.namelist() if name.endswith(".dist-info/METADATA"))
            yield archive.read(name)
    except (zipfile.BadZipFile, ValueError) as error:
        raise FeedstockError(f"Cannot read the metadata of {wheel.name}: {error}. Report it upstream.") from error


def requirement(wheel: Path, project: str, extra: str) -> SpecifierSet:
    """A set that nothing meets, if the wheel does not ask for the project."""
    with _metadata(wheel) as metadata:
        return required(metadata, extra).get(project, SpecifierSet("<0"))


def floors(wheel: Path, extra: str) -> Floors:
    with _metadata(wheel) as metadata:
        needed = dependencies(metadata, extra)
    requires: dict[str, str] = {}
    optional: dict[str, str] = {}
    for project, specifiers in needed.items():
        if not (conda_name := catalog().conda_name(project)):
            raise FeedstockError(
                f"{wheel.name} depends on {project}, which has no conda name yet. "
                "Add it to conda_names in recipe/backends.yaml, and run bump again."
            )
        (optional if conda_name in catalog().optional else requires)[conda_name] = conda_spec(specifiers)
    python = parse_email(metadata)[0].get("requires_python", "").replace(" ", "")
    return Floors(python=python, requires=requires, optional=optional)
