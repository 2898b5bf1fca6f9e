"""Read-only checks of an unpacked conda package. Their data is in policy.yaml and in each vendor's module."""

from dataclasses import dataclass
from pathlib import Path

from . import linking, metadata
from .package import Package

RULES = {
    "architecture": linking.architecture,
    "rpath": linking.rpath,
    "sonames": linking.sonames,
    "executable-stack": linking.executable_stack,
    "symbol-versions": linking.symbol_versions,
    "pins": metadata.pins,
    "build-only": metadata.build_only,
    "plugin": metadata.plugin,
    "dist-info": metadata.dist_info,
    "licence": metadata.licence,
    "build-path": metadata.build_paths,
}


@dataclass(frozen=True)
class Finding:
    rule: str
    message: str

    def __str__(self) -> str:
        return f"{self.rule}: {self.message}"


def audit(root: Path, *, label: str) -> list[Finding]:
    package = Package.open(root, label)
    return [Finding(name, message) for name, rule in RULES.items() for message in dict.fromkeys(rule(package))]
