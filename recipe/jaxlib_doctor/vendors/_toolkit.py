"""Whose CUDA libraries, ptxas and libdevice does JAX get?"""

import importlib
import os
import re
import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from .. import deviceless, installer, packages, probes, shell, specs
from ..installation import Installation
from ..interpreter import folder_of, within
from ..report import Check
from ._nvidia import mapped_files

_DATA_DIR = re.compile(r"""--xla_gpu_cuda_data_dir=(?:"([^"]*)"|'([^']*)'|(\S*))""")
_LIBRARY = re.compile(r"lib/lib[^/]*\.so\.\d+")
_TOOLS = {"bin/ptxas": "cuda-nvcc-tools", "nvvm/libdevice/libdevice.10.bc": "cuda-nvvm-tools"}


class Loaded(NamedTuple):
    failed: list[str]
    mapped: list[str]
    cudnn: int  # 91002 for 9.10.2
    cudnn_built: int


def load(backend: str) -> Loaded:
    """A probe: load CUDA's libraries as JAX does, and tell which files that took."""
    registration = importlib.import_module(f"jax_plugins.xla_{backend}")
    getattr(registration, "_load_nvidia_libraries", lambda: None)()  # prefers pip's copies
    versions = importlib.import_module(f"jax_{backend}_plugin._versions")
    failed, found = [], {}
    for name in ("cuda_runtime", "cublas", "cudnn", "cufft", "cusolver", "cusparse"):
        try:
            found[name] = getattr(versions, f"{name}_get_version")()
        except (RuntimeError, SystemError):  # some releases cannot translate their own C++ exceptions
            failed.append(name)
    return Loaded(failed, mapped_files(), found.get("cudnn", 0), versions.cudnn_build_version())


def compiles(capability: int) -> bool:
    """A probe."""
    described = f"cuda_compute_capability {{ major: {capability // 10} minor: {capability % 10} }}"
    return bool(deviceless.compiled(deviceless.elementwise, "cuda", described, warp=32))


def _cudnn(number: int) -> str:
    major, rest = divmod(number, 10000 if number >= 90000 else 1000)
    return f"{major}.{rest // 100}.{rest % 100}"


def _is_cudas(installation: Installation, path: Path) -> bool:
    return path.name.startswith(tuple(re.split(r"[.*]", soname)[0] for soname in installation.backend.sonames))


def _foreign(installation: Installation, answer: Loaded | probes.NoAnswer) -> list[Path]:
    """The libraries that came first or, after a crash, that would."""
    if isinstance(answer, Loaded):
        paths = list(map(Path, answer.mapped))
    else:
        sonames, folders = installation.backend.sonames, map(Path, installation.python.path)
        paths = [path for folder in folders for soname in sonames for path in folder.glob(f"nvidia/*/lib/{soname}")]
    paths = [path for path in paths if _is_cudas(installation, path)]
    return [path for path in paths if not within(path, installation.prefix) or "site-packages" in path.parts]


def _pips(installation: Installation, files: Sequence[Path]) -> dict[str, str]:
    """The distributions that hold these files, each with its version."""
    wanted = {os.path.realpath(file) for file in files}
    return {
        name: dist.version
        for name, dist in installation.python.distributions
        if name.startswith("nvidia-") and wanted & {os.path.realpath(folder_of(dist) / one) for one in dist.files or ()}
    }


def _removal(installation: Installation, files: Sequence[Path]) -> str:
    fixes = []
    for site in dict.fromkeys(file.parents[3] for file in files if file.match("nvidia/*/lib/*")):
        names = _pips(installation, [file for file in files if file.is_relative_to(site)])
        fixes.append(installer.of(installation).get_rid_of(site, list(names)))
    preloaded = re.split(r"[: ]+", os.environ.get("LD_PRELOAD", "").strip())
    if (kept := [one for one in preloaded if not _is_cudas(installation, Path(one))]) != preloaded:
        fixes.append(shell.export("LD_PRELOAD", ":".join(kept)))
    return shell.both(*fixes) or shell.take_out("LD_LIBRARY_PATH", {file.parent for file in files})


def _too_old(installation: Installation, answer: Loaded, foreign: Sequence[Path]) -> list[str]:
    faults = []
    if any("cudnn" in path.name for path in foreign) and answer.cudnn:
        found, built = (specs.version_key(_cudnn(number))[:2] for number in (answer.cudnn, answer.cudnn_built))
        if found[0] != built[0] or found < built:
            faults.append(
                f"cuDNN {_cudnn(answer.cudnn)} hides conda's {installation.version('libcudnn')}, "
                f"and this JAX needs {built[0]}.{built[1]} or a later {built[0]}.x"
            )
    plugin = installation.python.distribution(installation.plugin_name)
    floors = dict(specs.split(line) for line in (plugin and plugin.requires) or ())
    for name, version in _pips(installation, foreign).items():
        if not (faults and "cudnn" in name) and not specs.satisfies(version, floors.get(name, "")):
            ours = f" hides conda's {installation.version('libcudnn')}" if "cudnn" in name else " comes first"
            faults.append(f"{name} {version}{ours}, and this JAX needs {floors[name]}")
    return faults


def libraries(installation: Installation) -> Check:
    backend, python = installation.backend, installation.python
    answer = python.ask(partial(load, backend.name), probes.ON_CPU)
    foreign = _foreign(installation, answer)
    if isinstance(answer, probes.NoAnswer) and isinstance(python.on_cpu, probes.NoAnswer):
        return Check("libraries", "skip", "JAX does not run on the CPU either")
    absent = [pattern for pattern in backend.sonames if not any((installation.prefix / "lib").glob(pattern))]
    problem = answer.reason if isinstance(answer, probes.NoAnswer) else ", ".join(answer.failed)
    if foreign and not absent:
        folders = ", ".join(sorted({str(path.parent) for path in foreign}))
        detail = f"JAX loads CUDA libraries from {folders}, not conda's"
        faults = _too_old(installation, answer, foreign) if isinstance(answer, Loaded) else []
        faults = faults or ([f"they do not work: {problem}"] if problem else [])
        if python.distribution("torch") and _pips(installation, foreign):
            detail += " (PyPI's PyTorch needs them: take conda-forge's, or give it an environment of its own)"
        return Check(
            "libraries", "fail" if faults else "warn", "; ".join([detail, *faults]), _removal(installation, foreign)
        )
    if lost := packages.lost_files(installation, backend.packages, _LIBRARY):
        return Check("libraries", "fail", *lost)
    if absent or problem:
        tool, gone = installer.of(installation), [name for name in backend.packages if name not in installation.records]
        fix = tool.install(*gone) if gone else tool.reinstall(*(backend.packages or installation.own_packages))
        return Check("libraries", "fail", f"CUDA's libraries do not load: {', '.join(absent) or problem}", fix)
    return Check("libraries", "ok", "CUDA's libraries load from this environment")


def shadowing(installation: Installation) -> Check:
    stems = [soname.partition(".so")[0] for soname in installation.backend.sonames]
    others = [
        folder
        for folder in shell.entries("LD_LIBRARY_PATH")
        if not within(folder, installation.prefix) and any(any(Path(folder).glob(f"{stem}.so*")) for stem in stems)
    ]
    if others:
        detail = f"LD_LIBRARY_PATH has another CUDA in {', '.join(others)}; JAX ignores it, other packages may not"
        if any(Path(folder, "libcuda.so.1").exists() for folder in others):
            return Check("shadowing", "warn", detail, "leave it there, since it holds the driver too")
        return Check("shadowing", "warn", detail, shell.take_out("LD_LIBRARY_PATH", others))
    return Check("shadowing", "ok", "LD_LIBRARY_PATH has no other CUDA")


def tools(installation: Installation, capability: int) -> Check:
    """`capability` is the GPU to compile for."""
    flags, ours = os.environ.get("XLA_FLAGS", ""), os.environ.get("_JAXLIB_CONDA_CUDA_ROOT")
    chosen: dict[str, str] = {}  # a variable: the toolkit that it names. The first wins
    if os.environ.get("CUDA_ROOT") not in (None, "", ours):
        chosen["CUDA_ROOT"] = os.environ["CUDA_ROOT"]
    if (flag := _DATA_DIR.search(flags)) and (folder := "".join(flag.groups(""))) != ours:
        chosen["XLA_FLAGS"] = folder
    name, root = next(((name, Path(folder)) for name, folder in chosen.items()), ("", installation.prefix))
    missing = [file for file in _TOOLS if not (root / file).exists()]
    if root.resolve() == installation.prefix.resolve():
        if missing:
            fix = installer.of(installation).reinstall(*(_TOOLS[file] for file in missing))
            return Check("tools", "fail", f"{root} lacks {' and '.join(missing)}", fix)
        other = shutil.which("ptxas")
        ignored = f"; {other} on PATH is ignored" if other and not Path(other).samefile(root / "bin/ptxas") else ""
        return Check("tools", "ok", f"ptxas and libdevice come from this environment{ignored}")

    without = {one: _DATA_DIR.sub("", flags).strip() if one == "XLA_FLAGS" else "" for one in chosen}
    fix = shell.both(*(shell.export(one, value) for one, value in without.items()))
    detail = f"{name} makes XLA use the ptxas and libdevice in {root}"
    if missing:
        return Check("tools", "fail", f"{detail}, which lacks {' and '.join(missing)}", fix)
    probe = partial(compiles, capability)
    if not isinstance(answer := installation.python.ask(probe, probes.ON_CPU), probes.NoAnswer):
        return Check("tools", "warn", f"{detail}; a kernel for sm_{capability} does compile", fix)
    if isinstance(installation.python.ask(probe, {**probes.ON_CPU, **without}), probes.NoAnswer):
        return Check("tools", "warn", f"{detail}; no kernel compiles with the environment's own either", fix)
    return Check("tools", "fail", f"{detail}, and a kernel for sm_{capability} does not compile: {answer.reason}", fix)
