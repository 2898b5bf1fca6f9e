"""Checks for the CUDA builds."""

import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .installation import Installation, install_command, version_key
from .machine import Machine
from .report import Check

NEW_DRIVER = "install a current NVIDIA driver (in a container, run with --gpus all)"


def runs_on(targets: Sequence[str], capability: int) -> bool:
    """A cubin runs on later GPUs of its generation, and the newest target's PTX on any later GPU."""
    general = [int(target) for target in targets if target.isdigit()]
    family = general + [int(target[:-1]) for target in targets if target.endswith("f")]
    return (
        f"{capability}a" in targets
        or any(target // 10 == capability // 10 and target <= capability for target in family)
        or (targets[-1].isdigit() and capability >= int(targets[-1]))
    )


def best_backend(installation: Installation, machine: Machine) -> Any:
    """The newest CUDA that both the driver and every GPU support, or None."""
    fitting = [
        row
        for row in installation.backends.values()
        if row["vendor"] == "cuda"
        and machine.nvidia_gpus
        and machine.driver >= (row["major"],)
        and all(gpu.capability >= int(row["known_targets"][0]) for gpu in machine.nvidia_gpus)
    ]
    return max(fitting, key=lambda row: row["major"], default=None)


def driver(installation: Installation, machine: Machine) -> Check:
    needed = installation.backend["major"]
    if machine.driver_error:
        return Check(
            "driver", "fail", f"the NVIDIA driver does not start: {machine.driver_error}", f"reboot, or {NEW_DRIVER}"
        )
    if not machine.driver:
        fix = f"{NEW_DRIVER}; on a login node or in a container build, nothing is wrong"
        return Check("driver", "fail", "there is no NVIDIA driver, so JAX uses the CPU", fix)
    supports = f"the driver supports CUDA {'.'.join(map(str, machine.driver))}"
    if machine.driver < (needed,):
        fitting = best_backend(installation, machine)
        fix = install_command(fitting) if fitting else NEW_DRIVER
        return Check("driver", "fail", f"{supports}, and this build needs {needed}", fix)
    return Check("driver", "ok", supports)


def gpu(installation: Installation, machine: Machine) -> Check:
    if not machine.driver:
        return Check("gpu", "skip", "there is no driver to ask")
    if not machine.nvidia_gpus:
        return Check("gpu", "fail", "the driver finds no GPU", "check `nvidia-smi`; on a cluster, ask for a GPU")
    targets = installation.part("pjrt").get("targets") or installation.backend["known_targets"]
    for one in machine.nvidia_gpus:
        if not runs_on(targets, one.capability):
            fitting = best_backend(installation, machine)
            if not fitting:
                fix = f"no CUDA build runs on it: {install_command(installation.backends['cpu'])}"
            elif fitting is installation.backend:
                fix = f"scripts/feedstock build {fitting['name']} --origin source --sm {one.capability}"
            else:
                fix = install_command(fitting)
            detail = f"{one.name} is sm_{one.capability}, and this build is for sm_{', '.join(targets)}"
            return Check("gpu", "fail", detail, fix)
    return Check("gpu", "ok", ", ".join(f"{one.name} (sm_{one.capability})" for one in machine.nvidia_gpus))


def known_faults(installation: Installation, machine: Machine | None) -> Check:
    cublas, cupti, cudnn = (version_key(installation.version(n)) for n in ("libcublas", "cuda-cupti", "libcudnn"))
    capabilities = [one.capability for one in machine.nvidia_gpus] if machine else []
    if (12, 8) <= cublas < (13, 2) and any(100 <= capability < 120 for capability in capabilities):
        detail = f"cuBLAS {installation.version('libcublas')} can silently corrupt results on sm_100 and sm_110"
        return Check("known-faults", "warn", detail, 'conda install "jaxlib=*=cuda13*" "libcublas>=13.2"')
    if cudnn >= (9, 11) and any(capability < 75 for capability in capabilities):
        detail = f"cuDNN {installation.version('libcudnn')} has dropped the GPUs before Turing"
        return Check("known-faults", "fail", detail, 'conda install "jaxlib=*=cuda12*cudnn910*"')
    if cupti[:2] == (13, 2):
        detail = "CUPTI 13.2 crashes JAX on a machine with no driver"
        return Check("known-faults", "warn", detail, 'conda install "cuda-cupti<13.2"')
    return Check("known-faults", "ok", "no library version is known to be faulty here")


def libraries(installation: Installation, answer: dict[str, Any]) -> Check:
    repair = "conda install --force-reinstall " + " ".join(installation.backend["pinned_by"])
    if problem := answer.get("error") or ", ".join(answer["failed"]):
        return Check("libraries", "fail", f"CUDA's libraries do not load: {problem}", repair)
    stems = tuple(re.split(r"[.*]", soname)[0] for soname in installation.backend["sonames"])
    prefix = installation.prefix.resolve()
    loaded = [path for path in map(Path, answer["mapped"]) if path.name.startswith(stems)]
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
        and any(any(folder.glob(soname.partition(".so")[0] + ".so*")) for soname in installation.backend["sonames"])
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
