"""Which packages of a build may go into a channel."""

import filecmp
import json
import re
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from jaxlib_recipe.errors import FeedstockError, UsageError
from jaxlib_recipe.files import digest

from . import coverage, editing, records
from .archives import audit_archive, read_info

Packages = Mapping[str, Path]  # by SUBDIR/FILE


def content_id(package: Path) -> str:
    """Equal for two builds with the same files and metadata, though their archives differ in time stamps."""
    info = read_info(package, "index.json", "paths.json", "run_exports.json", "link.json")
    parsed = {name: json.loads(content) for name, content in info.items()}
    record = parsed["index.json"]
    record.pop("timestamp", None)
    for key in ("depends", "constrains"):
        record[key] = sorted(record.get(key, ()))
    return digest(json.dumps(parsed, sort_keys=True))


def collect(sources: Iterable[Path]) -> dict[str, Path]:
    """Each under the name that its own metadata gives it. Of two with one name, the first counts."""
    found: dict[str, Path] = {}
    for source in sources:
        for path in sorted([*source.glob("[!.]*.conda"), *source.glob("[!.]*/[!.]*.conda")]):
            if records.is_subdir(path.parent.name):
                found.setdefault(records.of_package(path).place(path.name), path)
            else:  # conda-build keeps the packages that failed their tests in such a folder
                print(f"warning: {path} is left out. Move it to a platform's folder, or to noarch.", file=sys.stderr)
    if not found:
        where = " or ".join(map(str, sources))
        raise UsageError(f"{where} has no packages. Run `build` first, or name its output with --from.")
    return found


def audit(packages: Packages) -> None:
    for name, path in packages.items():
        print(f"auditing {name}", flush=True)
        if findings := audit_archive(path):
            raise FeedstockError("\n  ".join([f"{path} fails the audit, so nothing was added:", *map(str, findings)]))


def add(channel: Path, packages: Packages, *, overwrite: bool, strict: bool = False) -> list[str]:
    """Return the names that were written."""
    with editing.opened(channel) as editor:
        same = {
            name for name, path in packages.items() if name in editor.held and filecmp.cmp(channel / name, path, False)
        }
        new = {name: path for name, path in packages.items() if name not in same}
        if not overwrite:
            new = _without_published(channel, new, packages)
        after = editor.held | {name: records.of_package(path) for name, path in new.items()}
        faults = list(coverage.faults(editor.held, after))
        if faults and strict:
            raise FeedstockError("\n  ".join(["Nothing was added, because of --strict:", *map(str, faults)]))
        for fault in faults:
            print(f"warning: {fault}{fault.meanwhile}", file=sys.stderr)
        for name in sorted(records.listed(channel).keys() - after.keys()):
            print(
                f"warning: {name} is missing or damaged, and leaves the index. See `channel repair`.", file=sys.stderr
            )
        editor.add(new)
    return list(new)


def _without_published(channel: Path, new: Packages, offered: Packages) -> dict[str, Path]:
    published = {name for name in new if (channel / name).exists()}
    try:
        ids = {name: content_id(channel / name) for name in published}
    except FeedstockError as error:
        raise FeedstockError(f"{error}\nNothing was added. Run `channel repair {channel}` first.") from error
    clashing = {name for name in published if ids[name] != content_id(new[name])}
    outdated = _superseded(offered) if clashing else set()
    if blocking := sorted(clashing - outdated):
        raise FeedstockError(
            f"{channel / blocking[0]} is already published with other content, so nothing was added. "
            "Raise `build` in recipe/meta.yaml and build again."
        )
    for name in sorted(clashing | (outdated & new.keys() - published)):
        print(f"leaving out {name}: there is a later build of it")
    return {name: path for name, path in new.items() if name not in published | outdated}


def _superseded(packages: Packages) -> set[str]:
    numbers = {name: records.of_package(path).build_number for name, path in packages.items()}
    kinds = {name: re.sub(r"(_?h[0-9a-f]{7}_)?\d+\.conda$", "", name) for name in packages}
    highest = {kinds[name]: numbers[name] for name in sorted(packages, key=numbers.__getitem__)}
    return {name for name in packages if numbers[name] < highest[kinds[name]]}
