"""Checks for the ROCm builds, whose libraries come from AMD's own installation."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..facts import BackendFacts
from ..installation import Installation, install_command, version_key
from ..machine import read
from ..report import Check
from . import Fit, Vendor

MAJORS = (7, 10)  # that AMD publishes wheels for; the first is what jax[rocm] means
DEFAULT_ROOT = "/opt/rocm"


@dataclass(frozen=True, kw_only=True)
class Machine:
    gpus: tuple[str, ...]
    forbidden_devices: tuple[Path, ...]


class Rocm(Vendor):
    variables = ("ROCM_PATH",)
    hiding_variables = ("HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES")
    system_checks = ("rocm-libraries", "rocm-version")

    @cached_property
    def machine(self) -> Machine:
        nodes = "".join(map(read, sorted(self.root.glob("sys/class/kfd/kfd/topology/nodes/*/properties"))))
        versions = map(int, re.findall(r"gfx_target_version (\d+)", nodes))  # the kernel gives gfx90a as 90010
        devices = [self.root / "dev/kfd", *self.root.glob("dev/dri/renderD*")]
        return Machine(
            gpus=tuple(f"gfx{v // 10000}{v // 100 % 100:x}{v % 100:x}" for v in versions if v),
            forbidden_devices=tuple(path for path in devices if not os.access(path, os.R_OK | os.W_OK)),
        )

    def targets(self) -> list[str]:
        return list(self.machine.gpus)

    def fit(self, installed: BackendFacts) -> Fit | None:
        backend = installed.name if installed.vendor == "rocm" else f"rocm{MAJORS[0]}"
        return Fit(backend, self.machine.gpus[0]) if self.machine.gpus else None

    def readiness(self, installation: Installation) -> Iterator[Check]:
        yield device_access(self.machine)
        yield from (version(installation), libraries(installation), gpu(installation, self.machine))

    def checks(self, installation: Installation, *, device: bool, can_import: bool) -> Iterator[Check]:
        yield from (libraries(installation), version(installation))
        if device:
            yield from (device_access(self.machine), gpu(installation, self.machine))


VENDOR = Rocm


def _roots(installation: Installation) -> list[Path]:
    """In the order in which JAX searches them."""
    named = [Path(os.environ["ROCM_PATH"])] if os.environ.get("ROCM_PATH") else []
    return [*named, installation.prefix, Path(installation.backend.system_root or DEFAULT_ROOT)]


def libraries(installation: Installation) -> Check:
    backend = installation.backend
    folders = [root / folder for root in _roots(installation) for folder in backend.library_folders]
    folders += [Path(folder) for folder in os.environ.get("LD_LIBRARY_PATH", "").split(":") if folder]
    needed = sorted({*installation.pjrt.external, *installation.plugin.external})
    if missing := [soname for soname in needed if not any((folder / soname).exists() for folder in folders)]:
        fix = f"install ROCm {backend.major} in {_roots(installation)[-1]}, or export ROCM_PATH=<its folder>"
        return Check("rocm-libraries", "fail", f"missing, so JAX uses the CPU: {', '.join(missing)}", fix)
    return Check("rocm-libraries", "ok", f"all {len(needed)} ROCm libraries are there")


def version(installation: Installation) -> Check:
    needed = installation.backend.major
    for root in _roots(installation):
        if key := version_key(found := read(root / ".info/version").strip()):
            if key[0] == needed:
                return Check("rocm-version", "ok", f"ROCm {found} in {root}")
            fix = install_command(f"rocm{key[0]}") if key[0] in MAJORS else f"install ROCm {needed}"
            return Check("rocm-version", "fail", f"{root} has ROCm {found}, and this build needs {needed}", fix)
    return Check("rocm-version", "skip", "no ROCm folder has .info/version")


def device_access(machine: Machine) -> Check:
    if not machine.gpus:
        fix = "install the amdgpu driver (in a container, run with --device /dev/kfd --device /dev/dri)"
        return Check("rocm-device", "fail", "the kernel lists no AMD GPU", fix)
    if machine.forbidden_devices:
        detail = f"you may not open {', '.join(map(str, machine.forbidden_devices))}"
        return Check("rocm-device", "fail", detail, 'sudo usermod -aG render,video "$USER", then log in again')
    return Check("rocm-device", "ok", "you may open the GPU's devices")


def gpu(installation: Installation, machine: Machine) -> Check:
    targets, known = installation.pjrt.targets, installation.backend.known_targets
    for target in machine.gpus:
        if known and target not in known:
            return Check("gpu", "fail", f"ROCm does not support {target}", install_command("cpu"))
        if target not in targets:
            fix = f"scripts/feedstock build rocm7 --origin source --gfx {target}"
            return Check("gpu", "warn", f"{target} is not among this build's targets: {', '.join(targets)}", fix)
    return Check("gpu", "ok", ", ".join(machine.gpus)) if machine.gpus else Check("gpu", "skip", "no AMD GPU")
