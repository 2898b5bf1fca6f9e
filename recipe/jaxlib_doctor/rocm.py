"""Checks for the ROCm builds, whose libraries come from AMD's own installation."""

import os
from pathlib import Path

from .installation import Installation, install_command, version_key
from .machine import Machine, read
from .report import Check


def _roots(installation: Installation) -> list[Path]:
    """In the order in which JAX searches them."""
    named = [Path(os.environ["ROCM_PATH"])] if os.environ.get("ROCM_PATH") else []
    return [*named, installation.prefix, Path(installation.backend["system_root"])]


def libraries(installation: Installation) -> Check:
    backend = installation.backend
    folders = [root / folder for root in _roots(installation) for folder in backend["library_folders"]]
    folders += [Path(folder) for folder in os.environ.get("LD_LIBRARY_PATH", "").split(":") if folder]
    needed = sorted({soname for kind in ("pjrt", "plugin") for soname in installation.part(kind).get("external", ())})
    if missing := [soname for soname in needed if not any((folder / soname).exists() for folder in folders)]:
        fix = f"install ROCm {backend['major']} in {backend['system_root']}, or export ROCM_PATH=<its folder>"
        return Check("rocm-libraries", "fail", f"missing, so JAX uses the CPU: {', '.join(missing)}", fix)
    return Check("rocm-libraries", "ok", f"all {len(needed)} ROCm libraries are there")


def version(installation: Installation) -> Check:
    needed = installation.backend["major"]
    for root in _roots(installation):
        if key := version_key(found := read(root / ".info/version").strip()):
            if key[0] == needed:
                return Check("rocm-version", "ok", f"ROCm {found} in {root}")
            fitting = installation.backends.get(f"rocm{key[0]}")
            fix = install_command(fitting) if fitting else f"install ROCm {needed}"
            return Check("rocm-version", "fail", f"{root} has ROCm {found}, and this build needs {needed}", fix)
    return Check("rocm-version", "skip", "no ROCm folder has .info/version")


def device(machine: Machine) -> Check:
    if not machine.amd_gpus:
        fix = "install the amdgpu driver (in a container, run with --device /dev/kfd --device /dev/dri)"
        return Check("rocm-device", "fail", "the kernel lists no AMD GPU", fix)
    if machine.forbidden_amd_devices:
        detail = f"you may not open {', '.join(map(str, machine.forbidden_amd_devices))}"
        return Check("rocm-device", "fail", detail, 'sudo usermod -aG render,video "$USER", then log in again')
    return Check("rocm-device", "ok", "you may open the GPU's devices")


def gpu(installation: Installation, machine: Machine) -> Check:
    targets = installation.part("pjrt").get("targets", ())
    for target in machine.amd_gpus:
        if target not in installation.backend["known_targets"]:
            return Check(
                "gpu", "fail", f"ROCm does not support {target}", install_command(installation.backends["cpu"])
            )
        if target not in targets:
            fix = f"scripts/feedstock build rocm7 --origin source --gfx {target}"
            return Check("gpu", "warn", f"{target} is not among this build's targets: {', '.join(targets)}", fix)
    return Check("gpu", "ok", ", ".join(machine.amd_gpus)) if machine.amd_gpus else Check("gpu", "skip", "no AMD GPU")
