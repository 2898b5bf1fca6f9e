"""Checks for the CUDA builds."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path

from .. import probes
from ..facts import BackendFacts
from ..installation import Installation, install_command, version_key
from ..report import Check
from . import Fit, Vendor, _nvidia
from ._nvidia import Loaded, Machine

NEW_DRIVER = "install a current NVIDIA driver (in a container, run with --gpus all)"
OLDEST_GPU = {12: 50, 13: 75}  # that each major version of CUDA runs on


class Cuda(Vendor):
    variables = hiding_variables = ("CUDA_VISIBLE_DEVICES",)

    @cached_property
    def machine(self) -> Machine:
        return Machine.inspect(self.root)

    def targets(self) -> list[str]:
        return [str(one.capability) for one in self.machine.gpus]

    def fit(self, installed: BackendFacts) -> Fit | None:
        backend = best_backend(installed, self.machine)
        return Fit(backend, self.machine.gpus[0].name) if backend else None

    def unusable_device(self) -> Check | None:
        detail = "there is an NVIDIA GPU, and no driver that a CUDA build can use"
        return Check("variant", "warn", detail, NEW_DRIVER) if self.machine.card or self.machine.gpus else None

    def all_hidden(self) -> bool:
        return bool(self.machine.gpus and not self.machine.visible_gpus)

    def readiness(self, installation: Installation) -> Iterator[Check]:
        yield driver(installation, self.machine)
        yield gpu(installation, self.machine)

    def checks(self, installation: Installation, *, device: bool, can_import: bool) -> Iterator[Check]:
        if device:
            yield from self.readiness(installation)
        yield shadowing(installation)
        yield tools(installation)
        yield known_faults(installation, self.machine if device else None)
        if can_import:
            probe = partial(_nvidia.libraries, installation.backend.name, installation.backend.sonames)
            yield libraries(installation, probes.ask(probe, {"JAX_PLATFORMS": "cpu"}))


VENDOR = Cuda


def runs_on(targets: Sequence[str], capability: int) -> bool:
    """A cubin runs on later GPUs of its generation, and the newest target's PTX on any later GPU."""
    general = [int(target) for target in targets if target.isdigit()]
    family = general + [int(target[:-1]) for target in targets if target.endswith("f")]
    return (
        f"{capability}a" in targets
        or any(target // 10 == capability // 10 and target <= capability for target in family)
        or (targets[-1].isdigit() and capability >= int(targets[-1]))
    )


def best_backend(installed: BackendFacts, machine: Machine) -> str | None:
    """The newest CUDA that both the driver and every GPU support. A plugin may be newer than this doctor."""
    oldest = dict(OLDEST_GPU)
    if installed.vendor == "cuda" and installed.known_targets:
        oldest[installed.major] = int(installed.known_targets[0])
    fitting = [
        major
        for major, capability in oldest.items()
        if machine.gpus and machine.driver >= (major,) and all(one.capability >= capability for one in machine.gpus)
    ]
    return f"cuda{max(fitting)}" if fitting else None


def driver(installation: Installation, machine: Machine) -> Check:
    needed = installation.backend.major
    if machine.driver_error:
        return Check(
            "driver", "fail", f"the NVIDIA driver does not start: {machine.driver_error}", f"reboot, or {NEW_DRIVER}"
        )
    if not machine.driver:
        fix = f"{NEW_DRIVER}; on a login node or in a container build, nothing is wrong"
        return Check("driver", "fail", "there is no NVIDIA driver, so JAX uses the CPU", fix)
    supports = f"the driver supports CUDA {'.'.join(map(str, machine.driver))}"
    if machine.driver < (needed,):
        fitting = best_backend(installation.backend, machine)
        fix = install_command(fitting) if fitting else NEW_DRIVER
        return Check("driver", "fail", f"{supports}, and this build needs {needed}", fix)
    return Check("driver", "ok", supports)


def gpu(installation: Installation, machine: Machine) -> Check:
    if not machine.driver:
        return Check("gpu", "skip", "there is no driver to ask")
    if not machine.gpus:
        return Check("gpu", "fail", "the driver finds no GPU", "check `nvidia-smi`; on a cluster, ask for a GPU")
    targets = installation.pjrt.targets or installation.backend.known_targets
    for one in machine.gpus:
        if not runs_on(targets, one.capability):
            fitting = best_backend(installation.backend, machine)
            if not fitting:
                fix = f"no CUDA build runs on it: {install_command('cpu')}"
            elif fitting == installation.backend.name:
                fix = f"scripts/feedstock build {fitting} --origin source --sm {one.capability}"
            else:
                fix = install_command(fitting)
            detail = f"{one.name} is sm_{one.capability}, and this build is for sm_{', '.join(targets)}"
            return Check("gpu", "fail", detail, fix)
    return Check("gpu", "ok", ", ".join(f"{one.name} (sm_{one.capability})" for one in machine.gpus))


def known_faults(installation: Installation, machine: Machine | None) -> Check:
    cublas, cudnn, ptxas = (version_key(installation.version(n)) for n in ("libcublas", "libcudnn", "cuda-nvcc-tools"))
    capabilities = [one.capability for one in machine.gpus] if machine else []
    for capability in capabilities:
        if ptxas and ptxas < version_key(floor := installation.backend.compiler_floors.get(str(capability), "")):
            detail = f"ptxas {installation.version('cuda-nvcc-tools')} does not know sm_{capability}"
            return Check("known-faults", "fail", detail, f'conda install "cuda-version>={floor}"')
    if (12, 8) <= cublas < (13, 2) and any(100 <= capability < 120 for capability in capabilities):
        detail = f"cuBLAS {installation.version('libcublas')} can silently corrupt results on sm_100 and sm_110"
        return Check("known-faults", "warn", detail, 'conda install "jaxlib=*=cuda13*" "libcublas>=13.2"')
    if cudnn >= (9, 11) and any(capability < 75 for capability in capabilities):
        detail = f"cuDNN {installation.version('libcudnn')} has dropped the GPUs before Turing"
        return Check("known-faults", "fail", detail, 'conda install "jaxlib=*=cuda12*cudnn910*"')
    return Check("known-faults", "ok", "no library version is known to be faulty here")


def libraries(installation: Installation, answer: Loaded | probes.NoAnswer) -> Check:
    if isinstance(answer, probes.NoAnswer) or answer.failed:
        problem = answer.reason if isinstance(answer, probes.NoAnswer) else ", ".join(answer.failed)
        packages = " ".join(installation.backend.packages)
        repair = f"conda install --force-reinstall {packages}" if packages else "conda doctor"
        return Check("libraries", "fail", f"CUDA's libraries do not load: {problem}", repair)
    stems = tuple(re.split(r"[.*]", soname)[0] for soname in installation.backend.sonames)
    prefix = installation.prefix.resolve()
    loaded = [path for path in map(Path, answer.mapped) if path.name.startswith(stems)]
    if foreign := [path for path in loaded if not path.is_relative_to(prefix) or "site-packages" in path.parts]:
        folders = ", ".join(sorted({str(path.parent) for path in foreign}))
        by_pip = "site-packages" in foreign[0].parts
        fix = "uninstall pip's nvidia-* packages, or keep them in another environment" if by_pip else "unset LD_PRELOAD"
        return Check("libraries", "warn", f"JAX loads CUDA libraries from {folders}, not conda's", fix)
    return Check("libraries", "ok", "CUDA's libraries load from this environment")


def shadowing(installation: Installation) -> Check:
    folders = [Path(folder) for folder in os.environ.get("LD_LIBRARY_PATH", "").split(":") if folder]
    others = [
        str(folder)
        for folder in folders
        if not folder.resolve().is_relative_to(installation.prefix.resolve())
        and any(any(folder.glob(soname.partition(".so")[0] + ".so*")) for soname in installation.backend.sonames)
    ]
    if others:
        detail = f"LD_LIBRARY_PATH has another CUDA in {', '.join(others)}; JAX ignores it, other packages may not"
        return Check("shadowing", "warn", detail, f"take {', '.join(others)} out of LD_LIBRARY_PATH")
    return Check("shadowing", "ok", "LD_LIBRARY_PATH has no other CUDA")


def tools(installation: Installation) -> Check:
    flag = re.search(r"--xla_gpu_cuda_data_dir=(\S+)", os.environ.get("XLA_FLAGS", ""))
    if os.environ.get("CUDA_ROOT") not in (None, "", os.environ.get("_JAXLIB_CONDA_CUDA_ROOT")):
        root, chosen_by = Path(os.environ["CUDA_ROOT"]), "CUDA_ROOT"
    else:
        root, chosen_by = (Path(flag[1]), "XLA_FLAGS") if flag else (installation.prefix, "")
    fix = f"unset {chosen_by}" if chosen_by else "conda install --force-reinstall cuda-nvcc-tools cuda-nvvm-tools"
    if missing := [name for name in ("bin/ptxas", "nvvm/libdevice/libdevice.10.bc") if not (root / name).exists()]:
        return Check("tools", "fail", f"{root} lacks {' and '.join(missing)}", fix)
    if root.resolve() != installation.prefix.resolve():
        return Check("tools", "warn", f"{chosen_by} makes XLA use the ptxas and libdevice in {root}", fix)
    other = shutil.which("ptxas")
    ignored = f"; {other} on PATH is ignored" if other and not Path(other).samefile(root / "bin/ptxas") else ""
    return Check("tools", "ok", f"ptxas and libdevice come from this environment{ignored}")
