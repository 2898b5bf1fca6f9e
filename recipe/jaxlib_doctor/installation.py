"""What conda installed, read from its records without importing any of it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self


def version_key(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in version.split(".") if part.isdigit())


@dataclass(frozen=True, kw_only=True)
class Installation:
    prefix: Path
    records: dict[str, Any]
    backends: dict[str, Any]  # the feedstock's backends.yaml

    @classmethod
    def read(cls, prefix: Path, backends: dict[str, Any]) -> Self:
        records = (json.loads(path.read_bytes()) for path in prefix.glob("conda-meta/*.json"))
        return cls(prefix=prefix, records={record["name"]: record for record in records}, backends=backends)

    @property
    def backend(self) -> Any:
        with_plugin = (row for name, row in self.backends.items() if f"jax-{name}-plugin" in self.records)
        return next(with_plugin, self.backends["cpu"])

    def version(self, package: str) -> str:
        return str(self.records.get(package, {}).get("version", ""))

    def facts(self, package: str) -> Any:
        path = self.prefix / "share" / package / "build.json"
        return json.loads(path.read_bytes()) if path.exists() else {}

    def part(self, kind: str) -> Any:
        """The facts of the backend's pjrt or plugin package."""
        return self.facts(f"jax-{self.backend['name']}-{kind}")

    def reinstall_command(self) -> str:
        ours = ("jax", "jaxlib-core", f"jax-{self.backend['name']}-plugin", f"jax-{self.backend['name']}-pjrt")
        return "conda install --force-reinstall " + " ".join([name for name in ours if name in self.records] or ["jax"])


def install_command(backend: Any) -> str:
    return f'conda install "jaxlib=*={backend["name"]}*"'
