"""Checks for the oneAPI build, whose oneMKL and GPU driver come from Intel."""

import os
import re
from collections.abc import Iterator
from functools import cached_property, partial
from pathlib import Path

from .. import installer, shell
from ..facts import BackendFacts
from ..installation import Installation
from ..machine import pci_devices
from ..report import Check, Step
from . import ANY_RELEASE, Fit, Vendor

INTEL = "0x8086"
DISCRETE = re.compile(r"0x(56..|e2..|0bd.)")  # Arc A and Flex, Arc B, and Max
DRIVER = "libze_intel_gpu.so.1"


class OneApi(Vendor):
    variables = ("ONEAPI_DEVICE_SELECTOR", "ZE_AFFINITY_MASK")
    system_checks = ("oneapi-libraries",)

    @cached_property
    def gpus(self) -> list[str]:
        return list(pci_devices(self.root, INTEL, "0x03"))

    def targets(self) -> list[str]:
        return self.gpus

    def fit(self, installed: BackendFacts) -> Fit | None:
        """The plugin is experimental and most laptops have Intel's graphics, so no other build is a fault."""
        return Fit(["oneapi"], "an Intel GPU") if self.gpus and installed.vendor == "oneapi" else None

    def unusable_device(self, installation: Installation) -> Check | None:
        if not any(map(DISCRETE.fullmatch, self.gpus)):
            return None
        fix = installer.of(installation).switch("oneapi", releases=ANY_RELEASE)
        return Check("variant", "warn", "there is an Intel GPU, which the experimental oneapi build may use", fix)

    def readiness(self, installation: Installation) -> Iterator[Check]:
        return (step.run() for step in self.steps(installation, device=True))

    def steps(self, installation: Installation, *, device: bool) -> Iterator[Step]:
        if device:
            yield Step("oneapi-device", partial(self._device, installation))
        yield Step("oneapi-libraries", partial(libraries, installation))

    def _device(self, installation: Installation) -> Check:
        nodes = list(self.root.glob("dev/dri/renderD*")) or list(self.root.glob("dev/dxg"))
        if not self.gpus and not (self.root / "dev/dxg").exists():
            return Check(
                "oneapi-device", "fail", "there is no Intel GPU, so JAX uses the CPU", "use a machine with one"
            )
        if not any(os.access(node, os.R_OK | os.W_OK) for node in nodes):
            fix = "have an administrator add you to the group render; a container needs --device /dev/dri"
            return Check("oneapi-device", "fail", "you may not open /dev/dri/renderD*", fix)
        system = [*self.root.glob("usr/lib*"), *self.root.glob("usr/lib/*-linux-gnu"), self.root / "usr/local/lib"]
        if not any((folder / DRIVER).exists() for folder in (*system, *_folders(installation))):
            fix = "install Intel's compute runtime (Debian and Ubuntu: libze-intel-gpu1)"
            return Check("oneapi-device", "fail", f"Level Zero's driver {DRIVER} is missing", fix)
        return Check("oneapi-device", "ok", "you may open the GPU, and Level Zero has its driver")


VENDOR = OneApi


def _folders(installation: Installation) -> list[Path]:
    """In the order in which the loader searches them."""
    system = (Path(installation.backend.system_root, folder) for folder in installation.backend.library_folders)
    return [installation.prefix / "lib", *system, *map(Path, shell.entries("LD_LIBRARY_PATH"))]


def libraries(installation: Installation) -> Check:
    needed = sorted({*installation.pjrt.external, *installation.plugin.external})
    places = {name: next((one for one in _folders(installation) if (one / name).exists()), None) for name in needed}
    if missing := [name for name, place in places.items() if not place]:
        fix = f"install oneMKL 2025 in {installation.backend.system_root}, or put its lib folder on LD_LIBRARY_PATH"
        return Check("oneapi-libraries", "fail", f"missing, so JAX uses the CPU: {', '.join(missing)}", fix)
    folders = " and ".join(sorted(set(map(str, places.values()))))
    if len(set(places.values())) > 1:
        fix = "keep one oneMKL: remove conda's mkl, or make the two the same version"
        return Check("oneapi-libraries", "warn", f"oneMKL's parts come from {folders}", fix)
    return Check("oneapi-libraries", "ok", f"oneMKL is in {folders}")
