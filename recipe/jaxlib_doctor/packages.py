"""Checks of what the user's Python would import. They read files, and import nothing."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from . import installer, shell, specs
from .installation import Installation
from .interpreter import folder_of
from .report import Check

_JAX_PROJECT = re.compile(r"jax|jaxlib|jax-\w+-(plugin|pjrt)")  # these share a version
_CODE = re.compile(r"(?!.*/tests/).*site-packages/.*\.(py|so|pyd|dylib|dll)")  # images often drop the rest
KNOWN_BREAKS = Path(__file__).with_name("known_breaks.json")


def _jax_distributions(installation: Installation) -> list[tuple[str, metadata.Distribution]]:
    found = installation.python.distributions
    return [(name, dist) for name, dist in found if _JAX_PROJECT.fullmatch(name) or name == installation.plugin_name]


def _by_pip(dist: metadata.Distribution) -> bool:
    return (dist.read_text("INSTALLER") or "").strip() not in ("", "conda")


def _needed(installation: Installation) -> dict[str, str]:
    """What jax and jaxlib ask for, by module, with its range."""
    found: dict[str, list[str]] = defaultdict(list)
    for dist in filter(None, map(installation.python.distribution, ("jax", "jaxlib"))):
        for name, wanted in (specs.split(line) for line in dist.requires or () if "extra" not in line):
            if name != "jaxlib":
                found[name.lower().replace("-", "_")] += (
                    [wanted] if wanted and wanted not in found.get(name, ()) else []
                )
    return {name: ",".join(ranges) for name, ranges in found.items()}


def pip_over_conda(installation: Installation) -> Check:
    tool, details = installer.of(installation), []
    foreign: dict[Path, list[str]] = defaultdict(list)
    for name, dist in _jax_distributions(installation):
        if _by_pip(dist) or not installation.holds(folder_of(dist)):
            foreign[folder_of(dist)].append(name)
            hides = f" hides conda's {version}" if (version := installation.version(name)) else ""
            whose = "pip's" if _by_pip(dist) else "another"
            details.append(f"{whose} {name} {dist.version} in {folder_of(dist)}{hides}")
    if not foreign:
        return Check("pip", "ok", "pip has installed no JAX over conda's")
    fixes = [tool.get_rid_of(folder, names) for folder, names in foreign.items()]
    if any(installation.holds(folder) and installation.records.keys() & names for folder, names in foreign.items()):
        fixes.append(tool.reinstall(*(name for name in installation.own_packages if name != installation.pjrt_name)))
    return Check("pip", "fail", "; ".join(details), shell.both(*fixes))


def stray_in_current_folder(installation: Installation, modules: Iterable[str]) -> tuple[str, str] | None:
    """What is wrong, and its fix."""
    for module in modules:
        if (stray := installation.python.in_current_folder(module)) and stray != installation.python.origin(module):
            renamed = stray.with_name(f"my_{stray.name}")
            fix = shell.command("cd", "..") if stray.is_dir() or renamed.exists() else shell.rename(stray, renamed)
            return f"in this folder, `import {module}` takes {stray}", fix
    return None


def imports(installation: Installation) -> Check:
    python = installation.python
    ours = ["jax", "jaxlib", *filter(None, [installation.plugin_name.replace("-", "_")])]
    if stray := stray_in_current_folder(installation, [*ours, *_needed(installation)]):
        return Check("imports", "fail", *stray)
    for module in (*ours, *_needed(installation)):
        origin, dist = python.origin(module), python.distribution(module)
        known = bool(origin and dist and folder_of(dist) == origin.parent)
        if origin and not installation.holds(origin.parent) and (module in ours or not known):
            fix = installer.of(installation).get_rid_of(origin.parent, [module] if known else [])
            return Check("imports", "fail", f"`import {module}` takes {origin}, and not the environment's", fix)
    return Check("imports", "ok", "no other file takes the place of JAX's")


def versions(installation: Installation) -> Check:
    tool = installer.of(installation)
    found = {name: dist.version for name, dist in reversed(_jax_distributions(installation))}
    if missing := [name for name in ("jax", "jaxlib") if name not in found]:
        recorded = {"jax", "jaxlib-core"} <= installation.records.keys()
        fix = tool.reinstall("jax", "jaxlib-core") if recorded else tool.install("jax", "jaxlib-core")
        return Check("versions", "fail", f"{' and '.join(missing)}: not installed", fix)
    detail = ", ".join(f"{name} {version}" for name, version in sorted(found.items()))
    if "jaxlib-core" not in installation.records:
        detail += ": another channel's, most likely conda-forge's, has replaced this channel's JAX"
        return Check("versions", "fail", detail, tool.install("jax>0", "jaxlib-core"))
    if len({specs.version_key(version) for name, version in found.items() if _JAX_PROJECT.fullmatch(name)}) > 1:
        return Check("versions", "fail", f"these differ: {detail}", tool.install(f"jax=={found['jaxlib']}"))
    return Check("versions", "ok", detail)


def lost_files(installation: Installation, names: Iterable[str], kind: re.Pattern[str]) -> tuple[str, str] | None:
    """What is wrong, and its fix."""
    lost = {}
    for name in (name for name in names if name in installation.records):
        files = filter(kind.fullmatch, installation.records[name].files)
        if gone := [file for file in files if not (installation.prefix / file).exists()]:
            lost[name] = f"{name} has lost {gone[0]}" + (f" and {len(gone) - 1} more files" if gone[1:] else "")
    return ("; ".join(lost.values()), installer.of(installation).reinstall(*lost)) if lost else None


def dependencies(installation: Installation) -> Check:
    tool, needed = installer.of(installation), _needed(installation)
    condas, said = [], []
    for name, wanted in needed.items():
        dist = installation.python.distribution(name)
        folder = folder_of(dist) if dist else installation.prefix
        if not (dist and (_by_pip(dist) or not installation.holds(folder))):
            condas.append(name)
        if not dist:
            fix = tool.reinstall(name) if name in installation.records else tool.install(name + wanted)
            return Check("dependencies", "fail", f"JAX needs {name}, which is not installed", fix)
        if not specs.satisfies(dist.version, wanted):
            fix = tool.install(name + wanted) if name in condas else tool.get_rid_of(folder, [name])
            if name not in condas and installation.holds(folder):
                fix = shell.both(fix, tool.reinstall(name))
            detail = f"{name} {dist.version} in {folder} comes first, and JAX needs {name}{wanted}"
            return Check("dependencies", "fail", detail, fix)
        said.append(f"{name} {dist.version}" + ("" if installation.holds(folder) else f" from {folder}"))
    if lost := lost_files(installation, [*installation.own_packages, *condas], _CODE):
        return Check("dependencies", "fail", *lost)
    return Check("dependencies", "ok", ", ".join(said))


def known_breaks(installation: Installation) -> Check:
    """A channel's index may know of more than this doctor does, and conda keeps what the index said."""
    jax = installation.records.get("jax")
    breaks = dict.fromkeys(jax.constrains if jax else (), "")
    for known in json.loads(KNOWN_BREAKS.read_bytes()):
        name, affected = specs.split(known["packages"])
        if name in installation.records and specs.satisfies(installation.version(name), affected):
            breaks[known["add"]] = f": {known['why']}"
    for spec, why in breaks.items():
        name, wanted = specs.split(spec)
        if (dist := installation.python.distribution(name)) and not specs.satisfies(dist.version, wanted):
            detail = f"{name} {dist.version} does not work with jax {installation.version('jax')}{why}"
            return Check("known-breaks", "fail", detail, installer.of(installation).from_pypi(name, wanted))
    return Check("known-breaks", "ok", "no installed library is known to break on this JAX")
