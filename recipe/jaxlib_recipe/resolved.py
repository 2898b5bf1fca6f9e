"""Every value that meta.yaml looks up. `rerender` writes them to resolved/<release>.json, which row.jinja opens."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from packaging.version import Version

from . import RECIPE, pythons
from .backends import catalog
from .errors import FeedstockError
from .locks import ARCHIVES, Lock, Project, archive_name, bazel_spec
from .rows import NO_CUDNN, Row, matrix

FOLDER = RECIPE / "resolved"


@dataclass(frozen=True, kw_only=True)
class Output:
    name: str
    version: str
    skip: bool = False
    hashed_on: Sequence[str] = ()  # the variant keys that change its files
    system_floor: str = ""  # the oldest glibc or macOS
    host: Sequence[str] = ()
    exported: Sequence[str] = ()  # by the packages in `host`
    run: Sequence[str] = ()
    run_constrained: Sequence[str] = ()
    track_features: Sequence[str] = ()
    test_requires: Sequence[str] = ()
    test_commands: Sequence[str] = ()
    module: str = ""
    license: str = "Apache-2.0"
    license_of: str = "jaxlib"  # the folder in licenses/


@dataclass(frozen=True, kw_only=True)
class Archive:
    folder: str
    file: str
    sha256: str
    bazel: str
    local_toolkit: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class Values:
    series: str
    label: str
    cudnn_tag: str
    priority: int
    selects: str
    pythons: Mapping[str, str]  # those that the row builds, each with its tag
    source: Archive | None
    jax: Output
    jaxlib: Output
    core: Output
    dev: Output
    pjrt: Output
    plugin: Output
    selector: Output


def _specs(floors: Mapping[str, str]) -> list[str]:
    return [f"{name} {floor}".strip() for name, floor in floors.items()]


def values(row: Row) -> Values:
    backend, lock, release, needs = row.backend, row.lock, row.lock.version, row.backend.needs(row)
    jax, core = lock.projects["jax"], lock.projects["jaxlib"]

    def project(name: str) -> Project:
        """A source row may have no wheel of its own to take floors from."""
        return lock.projects.get(name, core)

    def version(name: str) -> str:
        return project(name).version if row.origin == "wheel" else release

    def system_floor(name: str) -> str:
        return project(name).system.get(row.platform, row.system.system_floor)

    plugin = project(backend.plugin)
    # What comes from wheels is shared between rows. What Bazel compiles depends on the whole row.
    keys = ["origin"] if row.origin == "wheel" else ["backend", "cudnn_level", "origin", "bazel_settings"]
    return Values(
        series=f"{Version(release).major}.{Version(release).minor}",
        label=backend.label,
        cudnn_tag=row.cudnn_tag,
        priority=catalog().priority(backend, row.cudnn, row.origin),
        selects=backend.selects,
        pythons={python: pythons.build_tag(python) for python in row.pythons},
        source=_archive(row, needs.local_toolkit),
        jax=Output(name="jax", version=release, run=_specs({"python": jax.python, **jax.requires})),
        jaxlib=Output(
            name="jaxlib",
            version=release,
            run=needs.jaxlib_run,
            run_constrained=needs.jaxlib_constrains,
            track_features=[f"jaxlib_{backend.vendor}"] if backend.on_request else (),
            test_requires=needs.jaxlib_test_requires,
        ),
        core=Output(
            name="jaxlib-core",
            version=release,
            hashed_on=["python", *keys],
            system_floor=system_floor("jaxlib"),
            run=_specs(core.requires),
        ),
        dev=Output(name="jaxlib-dev", version=release, hashed_on=keys),
        pjrt=Output(
            name=backend.pjrt,
            version=version(backend.pjrt),
            hashed_on=["backend", *keys],
            system_floor=system_floor(backend.pjrt),
            host=needs.pjrt_host,
            exported=needs.pjrt_exported,
            run=needs.pjrt_run,
            test_commands=needs.pjrt_tests,
        )
        if backend.pjrt
        else Output(name="no-pjrt", version=release, skip=True),
        plugin=Output(
            name=backend.plugin,
            version=version(backend.plugin),
            # One that has versions of its own may serve two releases, and it pins each.
            hashed_on=[
                "python",
                "backend",
                *keys,
                *([] if version(backend.plugin).startswith(release) else ["release"]),
            ],
            system_floor=system_floor(backend.plugin),
            run=[*_specs(plugin.requires), *needs.plugin_run],
            run_constrained=_specs(plugin.optional),
            module=backend.plugin_module,
            license=backend.terms.license if backend.terms else Output.license,
            license_of=backend.plugin if backend.terms else Output.license_of,
        )
        if backend.plugin
        else Output(name="no-plugin", version=release, skip=True),
        selector=Output(name=backend.selector, version=release),
    )


def _archive(row: Row, local_toolkit: Sequence[str]) -> Archive | None:
    if row.origin != "source" or not (source := row.lock.source):
        return None
    return Archive(
        folder=ARCHIVES,
        file=archive_name(row.lock.version),
        sha256=source.sha256,
        bazel=bazel_spec(source.bazel),
        local_toolkit=local_toolkit,
    )


def path_of(release: str) -> Path:
    return FOLDER / f"{release}.json"


def text(lock: Lock) -> str:
    """Every row that the lock can fill, by platform, backend, cuDNN level and origin. It is JSON because
    conda-build parses it again for each of its hundreds of passes."""
    tree: dict[str, dict[str, dict[str, dict[str, object]]]] = {}
    for row in matrix([lock]):
        levels = tree.setdefault(row.platform, {}).setdefault(row.backend.name, {})
        levels.setdefault(row.cudnn or NO_CUDNN, {})[row.origin] = asdict(values(row))
    dumped = json.dumps({"#": "Written by `scripts/feedstock rerender`.", **tree}, indent=1)
    return re.sub(r"\n {6,}|\n {5}(?=[]}])", " ", dumped) + "\n"  # each of a row's values on one line


def check_current(lock: Lock) -> None:
    """Plain conda-build renders from the file, and the build steps read the lock."""
    if json.loads(path_of(lock.version).read_bytes()) != json.loads(text(lock)):
        raise FeedstockError(
            f"resolved/{lock.version}.json is behind backends.yaml or the lock. Run `scripts/feedstock rerender`."
        )
