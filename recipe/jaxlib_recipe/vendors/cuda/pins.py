"""The versions of conda-forge's CUDA packages: found by `bump`, kept in the lock, and turned into a row's specs."""

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from ...locks import Project, Toolkit
from ...rows import Row
from ..base import Needs, Solver
from . import Cuda


def lock(backend: Cuda, release: str, plugin: Project, old: Toolkit | None, solver: Solver) -> Toolkit | None:
    base = [f"cuda-version {backend.toolkit}.*", *backend.avoid]
    names = [name for name in backend.pinned_by if name != "libcudnn"]
    specs = [f"{name} {spec}" for name, spec in plugin.requires.items() if name != "libcudnn"]
    specs += [backend.pinned_by[name] for name in names]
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
    return Toolkit(pins=pins, cudnn={level: levels[level] for level in sorted(levels, key=Version)}) if levels else None


def versions(row: Row) -> dict[str, str]:
    """Of each library, the version that sets the row's floor. Upstream's wheels serve every cuDNN level from the
    lowest up, and Bazel compiles against the row's own."""
    toolkit = row.lock.toolkits[row.backend.name]
    level = min(toolkit.cudnn, key=Version) if row.origin == "wheel" else row.cudnn or ""
    return {**toolkit.pins, "libcudnn": toolkit.cudnn[level]}


def needs(backend: Cuda, row: Row) -> Needs:
    floors, level = versions(row), row.cudnn or ""
    exporters = [f"{backend.pinned_by[name]} {version}" for name, version in floors.items()]
    return Needs(
        pjrt_host=exporters,
        pjrt_exported=[f"{name} >={version},<{Version(version).major + 1}.0a0" for name, version in floors.items()],
        pjrt_run=[*backend.tools, *backend.avoid, f"cuda-version >={backend.toolkit},<{backend.major + 1}"],
        jaxlib_run=[
            f"__cuda >={backend.major}",
            f"libcudnn >={row.lock.toolkits[backend.name].cudnn[level]},{level}.*",
        ],
        local_toolkit=[f"cuda-version {backend.toolkit}.*", *exporters, *backend.headers]
        if row.origin == "source"
        else (),
    )
