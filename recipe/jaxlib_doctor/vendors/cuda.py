"""Checks for the CUDA builds."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial

from .. import installer
from ..facts import BackendFacts
from ..installation import Installation
from ..report import JAX_STARTS, Check, Step
from ..specs import version_key
from . import Fit, Vendor, _toolkit
from ._nvidia import NEW_DRIVER, Machine

OLDEST_GPU = {12: 50, 13: 75}  # that each major version of CUDA runs on
TEGRA = (53, 62, 72, 87)  # Jetson, up to Orin
COMMON_GPU = 80  # to compile for where none is known
_NOT_FOR_TEGRA = "the CUDA builds are for PCs and servers, and do not suit Tegra"


class Cuda(Vendor):
    variables = hiding_variables = ("CUDA_VISIBLE_DEVICES",)

    @cached_property
    def machine(self) -> Machine:
        return Machine.inspect(self.root)

    def targets(self) -> list[str]:
        return [str(one.capability) for one in self.machine.gpus]

    def fit(self, installed: BackendFacts) -> Fit | None:
        backends = fitting_backends(installed, self.machine)
        return Fit(backends, f"a GPU ({self.machine.gpus[0].name})") if backends else None

    def unusable_device(self, installation: Installation) -> Check | None:
        machine = self.machine
        if machine.driver_error:
            return Check(
                "variant", "warn", f"the NVIDIA driver does not start: {machine.driver_error}", machine.driver_fix
            )
        if is_tegra(machine):
            fix = "stay on the CPU, or use a JAX that was built for JetPack"
            return Check("variant", "warn", f"{machine.gpus[0].name} is a Jetson's GPU: {_NOT_FOR_TEGRA}", fix)
        if too_old := [one for one in machine.gpus if one.capability < min(OLDEST_GPU.values())]:
            return Check("variant", "ok", f"no CUDA build runs on {too_old[0].name} (sm_{too_old[0].capability})")
        detail = "there is an NVIDIA GPU, and no driver that a CUDA build can use"
        return Check("variant", "warn", detail, NEW_DRIVER) if machine.card or machine.gpus else None

    def all_hidden(self) -> bool:
        return bool(self.machine.gpus and not self.machine.visible_gpus)

    def readiness(self, installation: Installation) -> Iterator[Check]:
        yield driver(installation, self.machine)
        yield gpu(installation, self.machine)

    def steps(self, installation: Installation, *, device: bool) -> Iterator[Step]:
        def machine() -> Machine:
            return self.machine if device else Machine()

        def tools() -> Check:
            return _toolkit.tools(installation, next((one.capability for one in machine().gpus), COMMON_GPU))

        if device:
            yield Step("driver", lambda: driver(installation, self.machine))
            yield Step("gpu", lambda: gpu(installation, self.machine), ["driver"])
        yield Step("shadowing", partial(_toolkit.shadowing, installation))
        yield Step("tools", tools, JAX_STARTS)
        yield Step("known-faults", lambda: known_faults(installation, machine()), ["gpu"])
        yield Step("libraries", partial(_toolkit.libraries, installation), JAX_STARTS)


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


def is_tegra(machine: Machine) -> bool:
    """From CUDA 13 on, Jetson has the toolkit of Arm servers."""
    return machine.driver < (13,) and any(one.capability in TEGRA for one in machine.gpus)


def fitting_backends(installed: BackendFacts, machine: Machine) -> list[str]:
    """Those that both the driver and every GPU support, newest first. A plugin may be newer than this doctor."""
    oldest = dict(OLDEST_GPU)
    if installed.vendor == "cuda" and installed.known_targets:
        oldest[installed.major] = int(installed.known_targets[0])
    return [
        f"cuda{major}"
        for major, capability in sorted(oldest.items(), reverse=True)
        if machine.gpus and machine.driver >= (major,) and not is_tegra(machine)
        if all(one.capability >= capability for one in machine.gpus)
    ]


def driver(installation: Installation, machine: Machine) -> Check:
    needed = installation.backend.major
    if machine.driver_error:
        return Check("driver", "fail", f"the NVIDIA driver does not start: {machine.driver_error}", machine.driver_fix)
    if not machine.driver:
        fix = f"{NEW_DRIVER}; on a login node or in a container build, nothing is wrong"
        return Check("driver", "fail", "there is no NVIDIA driver, so JAX uses the CPU", fix)
    supports = f"{machine.driver_file} supports CUDA {'.'.join(map(str, machine.driver))}"
    hopeless = is_tegra(machine) or any(one.capability < min(OLDEST_GPU.values()) for one in machine.gpus)
    if machine.driver < (needed,) and not hopeless:  # a newer driver would not help there, as `gpu` says
        fitting = fitting_backends(installation.backend, machine)
        fix = installer.of(installation).switch(*fitting) if fitting else NEW_DRIVER
        return Check("driver", "fail", f"{supports}, and this build needs {needed}", fix)
    return Check("driver", "ok", supports)


def gpu(installation: Installation, machine: Machine) -> Check:
    tool = installer.of(installation)
    if not machine.driver:
        return Check("gpu", "skip", "there is no driver to ask")
    if not machine.gpus:
        return Check("gpu", "fail", "the driver finds no GPU", "check `nvidia-smi`; on a cluster, ask for a GPU")
    if is_tegra(machine):
        return Check("gpu", "fail", f"{machine.gpus[0].name} is a Jetson's GPU: {_NOT_FOR_TEGRA}", tool.switch("cpu"))
    targets = installation.pjrt.targets or installation.backend.known_targets
    for one in machine.gpus:
        if not runs_on(targets, one.capability):
            fitting = fitting_backends(installation.backend, machine)
            if installation.backend.name in fitting:
                fix = f"build for it: scripts/feedstock build {fitting[0]} --origin source --sm {one.capability}"
            else:
                fix = tool.switch(*fitting or ["cpu"])
            detail = f"{one.name} is sm_{one.capability}, and this build is for sm_{', '.join(targets)}"
            return Check("gpu", "fail", detail, fix)
    return Check("gpu", "ok", ", ".join(f"{one.name} (sm_{one.capability})" for one in machine.gpus))


def known_faults(installation: Installation, machine: Machine) -> Check:
    tool = installer.of(installation)
    cublas, cudnn, ptxas = (version_key(installation.version(n)) for n in ("libcublas", "libcudnn", "cuda-nvcc-tools"))
    capabilities = [one.capability for one in machine.gpus]
    for capability in capabilities:
        if ptxas and ptxas < version_key(floor := installation.backend.compiler_floors.get(str(capability), "")):
            detail = f"ptxas {installation.version('cuda-nvcc-tools')} does not know sm_{capability}"
            return Check("known-faults", "fail", detail, tool.install(f"cuda-version>={floor},<{ptxas[0] + 1}"))
    if (12, 8) <= cublas < (13, 2) and any(100 <= capability < 120 for capability in capabilities):
        detail = f"cuBLAS {installation.version('libcublas')} can silently corrupt results on sm_100 and sm_110"
        if cublas >= (13,):
            return Check("known-faults", "warn", detail, tool.install("cuda-version>=13.1", "libcublas>=13.2"))
        fix = tool.switch("cuda13") if machine.driver >= (13,) else "install a driver for CUDA 13, and take cuda13"
        return Check("known-faults", "warn", detail, fix)
    if cudnn >= (9, 11) and any(capability < 75 for capability in capabilities):
        detail = f"cuDNN {installation.version('libcudnn')} has dropped the GPUs before Turing"
        return Check("known-faults", "fail", detail, tool.install("libcudnn<9.11"))
    return Check("known-faults", "ok", "no library version is known to be faulty here")
