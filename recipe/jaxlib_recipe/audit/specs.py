"""What conda specs admit, by rattler's own matching."""

import re
from collections.abc import Iterable, Iterator

from rattler import MatchSpec, Version, VersionSpec


def by_name(specs: Iterable[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for spec in specs:
        name = MatchSpec(spec).name
        found.setdefault(name.normalized if name else "", []).append(spec)
    return found


def admits(specs: Iterable[str], version: str) -> bool:
    return all(VersionSpec(MatchSpec(spec).version or "*").matches(Version(version)) for spec in specs)


def admits_older(specs: Iterable[str], floor: str) -> bool:
    """Whether `specs`, which are all about one package, together let in a version below `floor`."""
    specs = list(specs)
    return any(Version(one) < Version(floor) and admits(specs, one) for one in _edges([*specs, floor]))


def _edges(texts: Iterable[str]) -> Iterator[str]:
    """Any range that the texts can describe holds one of these."""
    yield "0"
    for text in texts:
        for number in re.findall(r"(?<![\w.-])\d+(?:\.\d+)*", text):
            yield from (number, f"{number}.0.0.1")
