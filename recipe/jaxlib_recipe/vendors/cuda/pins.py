"""The versions of conda-forge's CUDA packages: found by `bump`, kept in the lock, and turned into a row's specs."""

import re
from dataclasses import replace
from pathlib import Path

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from ...errors import FeedstockError
from ...locks import Oldest, Project, Toolkit
from ...rows import Row
from ..base import Needs, Solver
from . import Cuda


def lock(backend: Cuda, release: str, plugin: Project, old: Toolkit | None, solver: Solver) -> Toolkit | None:
    base = [f"cuda-version {backend.toolkit}.*"]
    names = [name for name in backend.pinned_by if name != "libcudnn"]
    floors = [f"{name} {spec}" for name, spec in plugin.requires.items() if name != "libcudnn"]
    specs = floors + [backend.pinned_by[name] for name in names]
    if not old and (unmet := solver.unmet(base, specs)):
        solver.hold_back(f"{backend.name} at {release}: conda-forge lacks {unmet} for CUDA {backend.toolkit}")
        return None
    pins = old.pins if old else solver.versions([*base, *specs], names)
    levels = dict(old.cudnn) if old else {}
    floor = plugin.requires.get("libcudnn", "")
    for level in sorted(backend.cudnn.keys() - levels.keys()):
        wanted = [f"libcudnn {floor}", f"{backend.pinned_by['libcudnn']} {level}.*"]
        where = f"{backend.name} with cuDNN {level} at {release}"
        if not SpecifierSet(floor).contains(f"{level}.999"):
            solver.hold_back(f"{where}: the level drops out, since the release needs cuDNN {floor}")
        elif unmet := solver.unmet(base, wanted):
            solver.hold_back(f"{where}: conda-forge lacks {unmet}")
        else:
            levels[level] = solver.versions([*base, *wanted], ["libcudnn"])["libcudnn"]
    if not levels:
        return None
    oldest = (old and old.oldest) or _oldest(backend, floors, names, solver)
    return Toolkit(pins=pins, cudnn={level: levels[level] for level in sorted(levels, key=Version)}, oldest=oldest)


def _oldest(backend: Cuda, floors: list[str], names: list[str], solver: Solver) -> Oldest | None:
    """The first toolkit whose libraries meet the wheel's floors, with the lowest version of each that does."""
    for minor in range(Version(backend.toolkit).minor + 1):
        base = [f"cuda-version {backend.major}.{minor}.*", *floors, *backend.tools]
        if solver.unmet([], [*base, *names]):
            continue
        unexported = [name for name in names if solver.unmet(base, [backend.pinned_by[name]])]
        exporters = [backend.pinned_by[name] for name in names if name not in unexported]
        pins = solver.versions([*base, *names, *exporters], names, oldest=True)
        return Oldest(cuda=f"{backend.major}.{minor}", pins=pins, unexported=unexported)
    return None


def toolchain(backend: Cuda, tree: Path, toolkit: Toolkit) -> dict[str, str]:
    """The tree's own defaults, so long as the run pins are not below them."""
    from ...bazel import upstream

    defaults = upstream.settings_of(tree, backend.name, "repo_env")
    cuda, nccl = (defaults.get(f"HERMETIC_{name}_VERSION", "") for name in ("CUDA", "NCCL"))
    if not all(re.fullmatch(r"\d+\.\d+\.\d+", version) for version in (cuda, nccl)):
        raise FeedstockError(f"its .bazelrc gives the config {backend.name} no CUDA or NCCL version")
    if Version(cuda).release[:2] > Version(backend.toolkit).release:
        raise FeedstockError(f"it compiles against CUDA {cuda}. Raise {backend.name}'s `toolkit` in backends.yaml")
    pinned = Version(toolkit.pins["nccl"])
    if pinned.release[:2] < Version(nccl).release[:2]:  # XLA uses the headers of each new minor version
        raise FeedstockError(f"it compiles against NCCL {nccl}, and conda-forge has {pinned} for {backend.name}")
    return {"cuda": cuda, "nccl": ".".join(map(str, min(Version(nccl).release, pinned.release[:3])))}


def floors_of(backend: Cuda, row: Row) -> Oldest:
    """Upstream's wheels run on the oldest toolkit and from the lowest cuDNN level up. What Bazel compiles runs on
    nothing below the backend's own toolkit and the row's own level."""
    toolkit = row.lock.toolkits[backend.name]
    level = min(toolkit.cudnn, key=Version) if row.origin == "wheel" else row.cudnn or ""
    own = Oldest(cuda=backend.toolkit, pins=toolkit.pins, unexported=[])
    found = (row.origin == "wheel" and toolkit.oldest) or own
    return replace(found, pins={**found.pins, "libcudnn": toolkit.cudnn[level]})


def _cudnn_range(backend: Cuda, row: Row) -> str:
    """Each level reaches up to the next, so that no cuDNN between two of them gives the CPU build."""
    level = row.cudnn or ""
    above = [name for name in backend.cudnn if Version(name) > Version(level)]
    end = backend.cudnn[level].below or min(above, key=Version, default=str(Version(level).major + 1))
    return f">={row.lock.toolkits[backend.name].cudnn[level]},<{end}.0a0"


def needs(backend: Cuda, row: Row) -> Needs:
    floors, oldest_gpu = floors_of(backend, row), int(backend.known_targets[0])
    ranges = {name: f"{name} >={version},<{Version(version).major + 1}.0a0" for name, version in floors.pins.items()}
    exported = [name for name in floors.pins if name not in floors.unexported]
    exporters = [f"{backend.pinned_by[name]} {floors.pins[name]}" for name in exported]
    local = [f"cuda-version {backend.toolkit}.*", *exporters, *backend.headers]
    return Needs(
        pjrt_host=exporters,
        pjrt_exported=[ranges[name] for name in exported],
        pjrt_run=[
            *backend.tools,
            *(ranges[name] for name in floors.unexported),
            f"cuda-version >={floors.cuda},<{backend.major + 1}",
        ],
        jaxlib_run=[f"__cuda >={backend.major}", f"libcudnn {_cudnn_range(backend, row)}"],
        jaxlib_constrains=[f"__cuda_arch >={oldest_gpu // 10}.{oldest_gpu % 10}"],
        local_toolkit=local if row.origin == "source" else (),
    )
