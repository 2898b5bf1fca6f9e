"""Commands for the tool that made the environment, with the channels that its packages came from."""

import json
import os
import re
import shutil
import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from . import shell, specs
from .installation import Installation
from .interpreter import within
from .machine import read

_TOOLS = ("conda", "mamba", "micromamba")


def _folder(channel: str) -> Path | None:
    return Path(url2pathname(urlsplit(channel).path)) if channel.startswith("file:") else None


@dataclass(frozen=True)
class Conda:
    """mamba and micromamba take the same words."""

    installation: Installation

    @cached_property
    def program(self) -> str:
        first = re.search(r"^# cmd: (\S+)", read(self.installation.prefix / "conda-meta/history"), re.MULTILINE)
        recorded = Path(first[1] if first else "")
        named = [tool for tool in _TOOLS if tool == recorded.stem.lower()]
        found = [*filter(shutil.which, named), *(str(recorded) for _ in named if recorded.is_absolute())]
        return next(filter(shutil.which, [*found, *_TOOLS]), next(iter(named), _TOOLS[0]))

    @cached_property
    def channels(self) -> list[str]:
        """Ours comes first. Without it, a solver would put conda-forge's JAX in place of this one."""
        urls = {name: shell.without_credentials(one.url) for name, one in self.installation.records.items()}
        of = {name: url.rsplit("/", 2)[0] for name, url in urls.items() if "://" in url}
        ours = [of[name] for name in ("jaxlib-core", "jaxlib-doctor") if name in of][:1]
        others = (channel for channel, _ in Counter(of.values()).most_common() if channel not in ours)
        return [*ours, *(one for one in others if not (folder := _folder(one)) or (folder / "noarch").is_dir())]

    def _run(self, action: str, *words: str) -> str:
        return shell.command(self.program, action, "-y", "-p", self.installation.prefix, *words)

    def _solve(self, *words: str) -> str:
        channels = [word for channel in self.channels for word in ("-c", channel)]
        return self._run("install", *(["--override-channels", *channels] if channels else []), *words)

    def _keeping_the_build(self, command: str) -> str:
        """Where there is no driver, as on a login node, any solve would swap a CUDA build for the CPU's."""
        jaxlib = self.installation.records.get("jaxlib")
        floor = dict(map(specs.split, jaxlib.depends if jaxlib else ())).get("__cuda")
        if floor is None or os.environ.get("CONDA_OVERRIDE_CUDA") or Path("/proc/driver/nvidia/version").exists():
            return command
        version = self.installation.version("cuda-version") or floor.lstrip(">=")
        return f"CONDA_OVERRIDE_CUDA={shell.command(version)} {command}"

    def install(self, *wanted: str) -> str:
        return self._keeping_the_build(self._solve(*wanted))

    def reinstall(self, *names: str) -> str:
        return self._keeping_the_build(self._solve("--force-reinstall", *names))

    def remove(self, *names: str) -> str:
        return self._run("remove", "--force", *names) if names else ""

    def _take_build(self, backend: str, wanted: Sequence[str]) -> str:
        return self._solve(*wanted, "jaxlib-core")  # conda-forge has no such package, so its jaxlib cannot be taken

    def switch(self, *backends: str, releases: str = "") -> str:
        """To the first of `backends` that the channel has. JAX keeps its release, unless `releases` is a range."""
        installation, offered = self.installation, self._offered()
        for backend in backends:
            fitting = [v for v, build in offered or () if build.startswith(backend) and specs.satisfies(v, releases)]
            if offered is None or fitting:
                moves = releases or (fitting and installation.version("jaxlib") not in fitting)
                wanted = [*([f"jax{releases or '>0'}"] if moves else []), f"jaxlib=*={backend}*"]
                return shell.both(self.remove(*self._selectors()), self._take_build(backend, wanted))
        build = f"`scripts/feedstock build {backends[0]}`" + (f" at {releases}" if releases.strip(">0") else "")
        return f"the channel {self.channels[0]} has no such build: add one with {build}, and run the doctor again"

    def _selectors(self) -> list[str]:
        records = self.installation.records
        return [name for name in records if name.startswith("jaxlib-") and records[name].build.startswith("selector")]

    def _offered(self) -> list[tuple[str, str]] | None:
        """The jaxlibs for this Python, if our channel is a folder. The doctor asks no server."""
        core = self.installation.records.get("jaxlib-core")
        if not (core and self.channels and (folder := _folder(self.channels[0]))):
            return None
        listed = json.loads(read(folder / core.subdir / "repodata.json") or "{}").get("packages.conda", {}).values()
        tag = core.build.partition("_")[0]
        return [(one["version"], one["build"]) for one in listed if one["name"] == "jaxlib" and tag in one["build"]]

    # What came from PyPI

    def _pip(self, *words: str) -> str:
        python = self.installation.python
        has_pip = python.origin("pip")
        return shell.both("" if has_pip else self.install("pip"), shell.command(python.executable, "-m", "pip", *words))

    def from_pypi(self, name: str, wanted: str) -> str:
        removal = self._keeping_the_build(self.remove(name)) if name in self.installation.records else ""
        return shell.both(removal, self._pip("install", name + wanted, f"jax=={self.installation.version('jax')}"))

    def _uninstall(self, names: Sequence[str]) -> str:
        return self._pip("uninstall", "-y", *names)

    def get_rid_of(self, folder: Path, names: Sequence[str]) -> str:
        """Keep Python from taking these distributions from `folder`. No names means files that pip does not know."""
        python = self.installation.python
        if self.installation.holds(folder) or not any(within(folder, one) for one in shell.entries("PYTHONPATH")):
            if within(folder, python.user_site) and not (names and python.origin("pip")):
                return shell.export("PYTHONNOUSERSITE", "1")
            return self._uninstall(names) if names else f"move it out of {folder}"
        return shell.take_out("PYTHONPATH", [one for one in shell.entries("PYTHONPATH") if within(folder, one)])


@dataclass(frozen=True)
class Pixi(Conda):
    """Its manifest names the channels, and describes the machine."""

    manifest: Path
    environment: str

    @cached_property
    def _features(self) -> dict[str, dict[str, Any]]:
        """The manifest's tables for this environment, by feature. The most specific is last."""
        found = tomllib.loads(read(self.manifest).removeprefix("\ufeff"))
        found = found.get("tool", {}).get("pixi", found)
        listed = found.get("environments", {}).get(self.environment, [])
        names = listed.get("features", []) if isinstance(listed, dict) else listed
        return {"default": found, **{name: found.get("feature", {}).get(name, {}) for name in names}}

    def _declaring(self, name: str, table: str = "dependencies") -> list[str]:
        return [feature for feature, tables in self._features.items() if name in tables.get(table, {})]

    def _pixi(self, action: str, *words: str, feature: str = "default") -> str:
        chosen = [] if feature == "default" else ["--feature", feature]
        return shell.command("pixi", *action.split(), "--manifest-path", self.manifest, *chosen, *words)

    @property
    def _feature(self) -> str:
        """The one that chooses JAX's build."""
        return [*("default",), *(f for name in ("jax", "jaxlib", *self._selectors()) for f in self._declaring(name))][
            -1
        ]

    def _synced(self, *commands: str) -> str:
        """`pixi add` installs only the default environment."""
        return shell.both(
            *commands, "" if self.environment == "default" else self._pixi("install", "-e", self.environment)
        )

    def install(self, *wanted: str) -> str:
        by_feature: dict[str, list[str]] = {}
        for spec in wanted:
            for feature in self._declaring(specs.split(spec)[0]) or [self._feature]:
                by_feature.setdefault(feature, []).append(spec)
        return self._synced(*(self._pixi("add", *some, feature=feature) for feature, some in by_feature.items()))

    def reinstall(self, *names: str) -> str:
        return self._keeping_the_build(self._pixi("reinstall", "-e", self.environment, *names))

    def remove(self, *names: str) -> str:
        places = ((name, feature) for name in names for feature in self._declaring(name))
        return shell.both(*(self._pixi("remove", "--no-install", name, feature=feature) for name, feature in places))

    def _take_build(self, backend: str, wanted: Sequence[str]) -> str:
        driver = re.fullmatch(r"(cuda)(\d+)", backend)
        machine = driver and self._pixi("workspace system-requirements add", *driver.groups(), feature=self._feature)
        return shell.both(machine or "", self.install(*wanted))

    def from_pypi(self, name: str, wanted: str) -> str:
        feature = [self._feature, *self._declaring(name, "pypi-dependencies")][-1]
        return self._synced(self.remove(name), self._pixi("add", "--pypi", name + wanted, feature=feature))

    def _uninstall(self, names: Sequence[str]) -> str:
        declared = [(name, feature) for name in names for feature in self._declaring(name, "pypi-dependencies")]
        if not declared:
            return super()._uninstall(names)
        return self._synced(*(self._pixi("remove", "--pypi", name, feature=feature) for name, feature in declared))


def of(installation: Installation) -> Conda:
    if (said := json.loads(read(installation.prefix / "conda-meta/pixi") or "{}")) and "manifest_path" in said:
        return Pixi(installation, Path(said["manifest_path"]), said["environment_name"])
    return Conda(installation)
