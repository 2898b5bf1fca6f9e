"""Checks for the ROCm builds, whose libraries come from AMD's own installation."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from .. import installer, shell
from ..facts import BackendFacts
from ..installation import Installation
from ..machine import read
from ..report import Check, Step
from ..specs import version_key
from . import ANY_RELEASE, Fit, Vendor

MAJORS = (7, 10)  # that AMD publishes wheels for; the first is what jax[rocm] means
# What ROCm supports, for an environment that has no ROCm build to ask.
TARGETS = re.compile(r"gfx(90[068a]|942|950|101[0-2]|103[0-6]|110[0-3]|115[0-3]|120[01]|1250)")
DEFAULT_ROOT = "/opt/rocm"
# AMD's private copies of system libraries, the first ROCm that has them, and the JAX that does without.
SYSDEPS, WITH_SYSDEPS, WITHOUT_SYSDEPS = "librocm_sysdeps_", "7.14", "<0.12"


@dataclass(frozen=True, kw_only=True)
class Machine:
    gpus: tuple[str, ...]
    forbidden_devices: tuple[Path, ...]
    wsl: bool  # the GPU is behind /dev/dxg, which does not say whose it is


class Rocm(Vendor):
    variables = ("ROCM_PATH",)
    hiding_variables = ("HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES")
    system_checks = ("rocm-libraries", "rocm-version")

    @cached_property
    def machine(self) -> Machine:
        nodes = self.root.glob("sys/class/kfd/kfd/topology/nodes/*/properties")
        said = "".join(map(read, sorted(nodes, key=lambda path: version_key(path.parent.name))))
        # The kernel gives gfx90a as 90010, and the variable as 9.0.10.
        versions = [
            (v // 10000, v // 100 % 100, v % 100) for v in map(int, re.findall(r"target_version (\d+)", said)) if v
        ]
        pretended = version_key(os.environ.get("HSA_OVERRIDE_GFX_VERSION", ""))
        devices = [self.root / "dev/kfd", *self.root.glob("dev/dri/renderD*")]
        return Machine(
            gpus=tuple("gfx{}{:x}{:x}".format(*(pretended if len(pretended) == 3 else one)) for one in versions),
            forbidden_devices=tuple(path for path in devices if not os.access(path, os.R_OK | os.W_OK)),
            wsl=(self.root / "dev/dxg").exists(),
        )

    def targets(self) -> list[str]:
        return [target for target in self.machine.gpus if TARGETS.fullmatch(target)] or list(self.machine.gpus)

    def fit(self, installed: BackendFacts) -> Fit | None:
        if not (usable := [target for target in self.machine.gpus if _is_supported(target, installed)]):
            return None
        here = version_key(read(Path(os.environ.get("ROCM_PATH") or DEFAULT_ROOT, ".info/version")))[:1]
        major = next((major for major in MAJORS if here == (major,)), MAJORS[0])
        return Fit([f"rocm{major}"], f"a GPU ({usable[0]})", ANY_RELEASE)

    def all_hidden(self) -> bool:
        return bool(self.machine.gpus) and not _visible(self.machine)

    def readiness(self, installation: Installation) -> Iterator[Check]:
        return (step.run() for step in self.steps(installation, device=True))

    def steps(self, installation: Installation, *, device: bool) -> Iterator[Step]:
        if device:
            yield Step("gpu", lambda: gpu(installation, self.machine))
            yield Step("rocm-device", lambda: device_access(self.machine), ["gpu"])
        yield Step("rocm-version", partial(version, installation), ["gpu"])
        yield Step("rocm-libraries", partial(libraries, installation), ["rocm-version"])


VENDOR = Rocm


def _is_supported(target: str, installed: BackendFacts) -> bool:
    return target in installed.known_targets or bool(TARGETS.fullmatch(target))


def _visible(machine: Machine) -> list[str]:
    """HIP's variable counts among the GPUs that ROCr's leaves. One that names them by UUID is not followed."""
    gpus = list(machine.gpus)
    for name in reversed(Rocm.hiding_variables):
        if all(word.strip().isdecimal() for word in os.environ.get(name, "").split(",")):
            gpus = [gpus[number] for number in map(int, os.environ[name].split(",")) if number < len(gpus)]
    return gpus


def _roots(installation: Installation) -> list[Path]:
    """In the order in which JAX searches them."""
    named = [Path(os.environ["ROCM_PATH"])] if os.environ.get("ROCM_PATH") else []
    from_pip = [root for folder in installation.python.path for root in sorted(Path(folder).glob("_rocm_sdk_*"))]
    return [*named, *from_pip, installation.prefix, Path(installation.backend.system_root or DEFAULT_ROOT)]


def _needed(installation: Installation) -> list[str]:
    return sorted({*installation.pjrt.external, *installation.plugin.external})


def _missing(installation: Installation) -> list[str]:
    folders = [root / folder for root in _roots(installation) for folder in installation.backend.library_folders]
    folders += map(Path, shell.entries("LD_LIBRARY_PATH"))
    return [soname for soname in _needed(installation) if not any((folder / soname).exists() for folder in folders)]


def _wanted(installation: Installation) -> str:
    major = installation.backend.major
    if major == version_key(WITH_SYSDEPS)[0] and any(name.startswith(SYSDEPS) for name in _needed(installation)):
        return f"ROCm {WITH_SYSDEPS} or a later {major}.x"
    return f"ROCm {major}"


def libraries(installation: Installation) -> Check:
    if missing := _missing(installation):
        fix = f"install {_wanted(installation)} in {_roots(installation)[-1]}, or set ROCM_PATH to its folder"
        return Check("rocm-libraries", "fail", f"missing, so JAX uses the CPU: {', '.join(missing)}", fix)
    return Check("rocm-libraries", "ok", f"all {len(_needed(installation))} ROCm libraries are there")


def version(installation: Installation) -> Check:
    tool, backend = installer.of(installation), installation.backend
    for root in _roots(installation):
        if not (key := version_key(found := read(root / ".info/version").strip())):
            continue
        detail = f"{root} has ROCm {found}, and JAX {installation.version('jaxlib')} needs {_wanted(installation)}"
        if key[0] != backend.major:
            fix = tool.switch(f"rocm{key[0]}", releases=ANY_RELEASE) if key[0] in MAJORS else ""
            return Check("rocm-version", "fail", detail, fix or f"install {_wanted(installation)}")
        if key < version_key(WITH_SYSDEPS) and any(name.startswith(SYSDEPS) for name in _missing(installation)):
            detail += f", for its {SYSDEPS}* libraries. JAX {WITHOUT_SYSDEPS}, such as 0.11.2, does without them"
            return Check("rocm-version", "fail", detail, tool.switch(backend.name, releases=WITHOUT_SYSDEPS))
        return Check("rocm-version", "ok", f"ROCm {found} in {root}")
    return Check("rocm-version", "skip", "no ROCm folder has .info/version")


def device_access(machine: Machine) -> Check:
    if machine.wsl and not machine.gpus:
        return Check("rocm-device", "ok", "WSL 2 reaches the GPU through /dev/dxg")
    if not machine.gpus:
        fix = "install the amdgpu driver (in a container, run with --device /dev/kfd --device /dev/dri)"
        return Check("rocm-device", "fail", "the kernel lists no AMD GPU", fix)
    if machine.forbidden_devices:
        fix = "have an administrator add you to the groups render,video; a container needs --device /dev/kfd"
        return Check("rocm-device", "fail", f"you may not open {', '.join(map(str, machine.forbidden_devices))}", fix)
    return Check("rocm-device", "ok", "you may open the GPU's devices")


def gpu(installation: Installation, machine: Machine) -> Check:
    backend, targets = installation.backend, installation.pjrt.targets
    if not machine.gpus:
        return Check("gpu", "skip", "WSL 2 does not say which it is" if machine.wsl else "no AMD GPU")
    usable = [str(number) for number, target in enumerate(machine.gpus) if _is_supported(target, backend)]
    if not usable:
        detail = f"ROCm does not support {', '.join(machine.gpus)}"
        return Check("gpu", "fail", detail, installer.of(installation).switch("cpu"))
    visible = _visible(machine)
    if unsupported := [target for target in visible if not _is_supported(target, backend)]:
        stale = shell.unset("HIP_VISIBLE_DEVICES") if "HIP_VISIBLE_DEVICES" in os.environ else ""
        fix = shell.both(stale, shell.export("ROCR_VISIBLE_DEVICES", ",".join(usable)))
        detail = f"{machine.gpus[int(usable[0])]} suits this build; ROCm sees {unsupported[0]} too, which does not"
        return Check("gpu", "fail" if unsupported == visible else "warn", detail, fix)
    # Up to build number 1, the wheels' packages recorded only some of their targets.
    recorded_all = not re.search(r"^wheel_.*_[01]$", installation.records[installation.pjrt_name].build)
    if recorded_all and (lacking := [target for target in visible if target not in targets]):
        fix = f"build for it: scripts/feedstock build rocm7 --origin source --gfx {lacking[0]}"
        return Check("gpu", "warn", f"{lacking[0]} is not among this build's targets: {', '.join(targets)}", fix)
    return Check("gpu", "ok", ", ".join(visible or machine.gpus))
