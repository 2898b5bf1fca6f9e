"""policy.yaml, with what each vendor adds to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from .. import schema, yamlfile
from ..backends import catalog


@dataclass(frozen=True, kw_only=True)
class Policy:
    system: str
    macos_system: str
    windows_system: str
    providers: Mapping[str, Sequence[str]]
    must_be_static: str
    libstdcxx: Mapping[str, str]
    build_only: str
    rpath_leftovers: str
    build_paths: Sequence[str]
    also_named: Mapping[str, str] = field(default_factory=dict)
    unversioned: str = ""


@cache
def policy() -> Policy:
    path = Path(__file__).with_name("policy.yaml")
    found = schema.read(Policy, yamlfile.load(path), schema.Place(path, "Restore it from git."))
    for rules in {backend.vendor: backend.audit_rules for backend in catalog().backends.values()}.values():
        found = replace(
            found,
            system="|".join([found.system, *rules.driver]),
            providers={**found.providers, **rules.providers},
            build_only="|".join([found.build_only, *rules.build_only]),
            rpath_leftovers="|".join([found.rpath_leftovers, *rules.rpath_leftovers]),
            unversioned="|".join([found.unversioned, *rules.unversioned]),
            also_named={**found.also_named, **rules.also_named},
        )
    return found
