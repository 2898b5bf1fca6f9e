"""What conda installed, read from its records without importing any of it."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from .facts import BackendFacts, CoreFacts, PjrtFacts, PluginFacts, read_facts


def version_key(version: str) -> tuple[int, ...]:
    """The standard library has no version order."""
    return tuple(int(part) for part in version.split(".") if part.isdigit())


@dataclass(frozen=True, kw_only=True)
class Record:
    version: str
    subdir: str = ""
    depends: Sequence[str] = ()
    extracted_package_dir: str = ""


@dataclass(frozen=True, kw_only=True)
class Installation:
    prefix: Path
    records: dict[str, Record]

    @classmethod
    def read(cls, prefix: Path) -> Self:
        found = (json.loads(path.read_bytes()) for path in prefix.glob("conda-meta/*.json"))
        keys = Record.__dataclass_fields__
        return cls(
            prefix=prefix, records={one["name"]: Record(**{k: one[k] for k in keys if k in one}) for one in found}
        )

    def version(self, package: str) -> str:
        return self.records[package].version if package in self.records else ""

    @cached_property
    def _described(self) -> dict[str, set[str]]:
        """The installed packages that have facts, each with its keys."""
        paths = (path for path in sorted(self.prefix.glob("share/*/build.json")) if path.parent.name in self.records)
        return {path.parent.name: set(json.loads(path.read_bytes())) for path in paths}

    @property
    def plugin_name(self) -> str:
        return next(
            (name for name, keys in self._described.items() if keys & {"external", "targets"} == {"external"}), ""
        )

    @property
    def pjrt_name(self) -> str:
        needed = [spec.partition(" ")[0] for spec in self.records[self.plugin_name].depends] if self.plugin_name else []
        return next((name for name in needed if "targets" in self._described.get(name, ())), "")

    @property
    def core(self) -> CoreFacts:
        return read_facts(self.prefix, "jaxlib-core", CoreFacts)

    @property
    def pjrt(self) -> PjrtFacts:
        return read_facts(self.prefix, self.pjrt_name, PjrtFacts)

    @property
    def plugin(self) -> PluginFacts:
        return read_facts(self.prefix, self.plugin_name, PluginFacts)

    @cached_property
    def backend(self) -> BackendFacts:
        return self.plugin.backend or self._backend_of_build_0()

    def _backend_of_build_0(self) -> BackendFacts:
        """Those plugins are still in published channels, and told only their hook about themselves."""
        if not (named := re.fullmatch(r"jax-(([a-z]+)(\d+))-plugin", self.plugin_name)):
            return BackendFacts()
        files = self.prefix.glob(f"lib/python*/site-packages/jax_{named[1]}_plugin/_conda.json")
        hook: dict[str, list[str]] = next((json.loads(path.read_bytes()) for path in files), {})
        return BackendFacts(
            name=named[1],
            vendor=named[2],
            major=int(named[3]),
            sonames=hook.get("sonames", ()),
            library_folders=hook.get("folders", ()),
        )

    def reinstall_command(self) -> str:
        ours = ("jax", "jaxlib-core", self.plugin_name, self.pjrt_name)
        return "conda install --force-reinstall " + " ".join([name for name in ours if name in self.records] or ["jax"])


def install_command(backend: str) -> str:
    return f'conda install "jaxlib=*={backend}*"'
