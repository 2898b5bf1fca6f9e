"""What conda installed, read from its records without importing any of it."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from .facts import BackendFacts, CoreFacts, PjrtFacts, PluginFacts, read_facts
from .interpreter import Python, within


@dataclass(frozen=True, kw_only=True)
class Record:
    version: str
    build: str = ""
    subdir: str = ""
    url: str = ""
    depends: Sequence[str] = ()
    constrains: Sequence[str] = ()
    files: Sequence[str] = ()
    extracted_package_dir: str = ""


@dataclass(frozen=True, kw_only=True)
class Installation:
    prefix: Path
    records: dict[str, Record]

    @classmethod
    def read(cls, prefix: Path) -> Self:
        records = {}
        for path in prefix.glob("conda-meta/[!.]*.json"):
            try:
                found = json.loads(path.read_bytes())
                known = {key: found[key] for key in Record.__dataclass_fields__ if found.get(key)}
                records[found["name"]] = Record(**known)
            except (AttributeError, KeyError, TypeError, ValueError) as error:
                raise ValueError(f"{path} is damaged") from error
        return cls(prefix=prefix, records=records)

    @cached_property
    def python(self) -> Python:
        return Python.of_user(self.prefix)

    def holds(self, folder: Path) -> bool:
        """Whether it is the environment's own, and not that of a venv or another environment inside it."""
        return any(within(folder, self.prefix / name) for name in ("lib", "Lib"))

    @property
    def own_packages(self) -> list[str]:
        """Those that hold JAX's files."""
        return [name for name in ("jax", "jaxlib-core", self.plugin_name, self.pjrt_name) if name in self.records]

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
