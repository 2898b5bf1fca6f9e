"""What leaves a channel along with the packages that were named, and whether the rest still works."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from rattler import Version
from rattler.exceptions import InvalidMatchSpecError

from jaxlib_recipe.backends import catalog
from jaxlib_recipe.errors import FeedstockError, UsageError

from . import coverage, records
from .records import Record, Records


class _Graph:
    """The dependencies that the channel itself meets."""

    def __init__(self, held: Records) -> None:
        self.held = held
        self._by_name: dict[str, dict[Version, list[str]]] = defaultdict(lambda: defaultdict(list))
        self._found: dict[tuple[str, str], frozenset[str]] = {}
        for name, record in held.items():
            self._by_name[record.name][Version(record.version)].append(name)

    def matching(self, text: str, subdir: str = "noarch") -> frozenset[str]:
        if (text, subdir) not in self._found:
            versions = self._by_name[records.spec_name(text)]
            exact = re.fullmatch(r"==([\w.]+)", records.spec(text).version or "")
            names = versions.get(Version(exact[1]), []) if exact else [n for some in versions.values() for n in some]
            fitting = (name for name in names if subdir == "noarch" or self.held[name].subdir in (subdir, "noarch"))
            self._found[text, subdir] = frozenset(name for name in fitting if self.held[name].matches(text))
        return self._found[text, subdir]

    def needs(self, name: str) -> Iterator[tuple[str, frozenset[str]]]:
        """A jaxlib only constrains `jax`, and is of no use without it."""
        record = self.held[name]
        for text in (*record.depends, *([f"jax =={record.version}"] if record.backend else [])):
            if found := self.matching(text, record.subdir):
                yield text, found

    def reached(self, start: Iterable[str], without: Iterable[str]) -> set[str]:
        found, barred, seen = set(start), set(without), set()
        waiting = list(found)
        while waiting:
            for _, names in self.needs(waiting.pop()):
                if names not in seen:
                    seen.add(names)
                    waiting += (fresh := names - found - barred)
                    found |= fresh
        return found

    def served_by(self, record: Record) -> frozenset[str]:
        """The jaxlibs for whose sake a selector or the headers are there, though none of them needs it."""
        selects = {one.selector: one.selects for one in catalog().backends.values()} | {"jaxlib-dev": "*"}
        if record.name not in selects:
            return frozenset()
        return self.matching(f"jaxlib =={record.version} {selects[record.name]}", record.subdir)


def _named(graph: _Graph, typed: str) -> frozenset[str]:
    release = re.fullmatch(r"v?(\d+(\.\d+)+)", typed.strip())
    try:
        found = graph.matching(f"jaxlib =={release[1]}" if release else typed)
    except InvalidMatchSpecError as error:
        raise UsageError(f"'{typed}' is neither a release nor a spec such as 'jaxlib=*=rocm*' ({error}).") from error
    if not found:
        raise UsageError(f"Nothing in the channel matches '{typed}', so nothing was removed. See `channel list`.")
    return found


def plan(held: Records, specs: Sequence[str]) -> list[str]:
    """The files to remove. A jaxlib goes only if it is named."""
    graph = _Graph(held)
    named = {name for typed in specs for name in _named(graph, typed)}
    named |= {name for name, record in held.items() if (users := graph.served_by(record)) and users <= named}
    jaxlibs = {name for name, record in held.items() if record.backend} - named
    spare = graph.reached(named, without=jaxlibs)
    kept = graph.reached(held.keys() - spare, without=named)

    faults = [
        f"{name} needs {text}." for name in sorted(kept) for text, found in graph.needs(name) if found.isdisjoint(kept)
    ]
    faults += [fault.what for fault in coverage.faults(held, {name: held[name] for name in kept})]
    if faults:
        shown = [*faults[:10], *([f"and {len(faults) - 10} more"] if faults[10:] else [])]
        advice = "Name those packages too, or the whole release."
        raise FeedstockError("\n  ".join(["Nothing was removed, since it would leave a broken set:", *shown, advice]))
    return sorted(held.keys() - kept)


def unmet(held: Records) -> Iterator[str]:
    """The parts that the channel's packages need, and that no other channel has."""
    graph = _Graph(held)
    parts = {
        "jaxlib-core",
        "jaxlib-doctor",
        *(name for one in catalog().backends.values() for name in one.own_projects),
    }
    for name, record in held.items():
        for text in record.depends:
            if records.spec_name(text) in parts and not graph.matching(text, record.subdir):
                yield f"{name} needs {text}."
