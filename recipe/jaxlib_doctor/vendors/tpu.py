"""Checks for the TPU build. No probe may ask the cloud's metadata service."""

import os
from collections.abc import Iterator
from functools import cached_property

from .. import shell
from ..facts import BackendFacts
from ..installation import Installation
from ..machine import pci_devices
from ..report import Check, Step
from . import ANY_RELEASE, Fit, Vendor

GOOGLE = "0x1ae0"  # its network cards and disks have this vendor too
CHIPS = {"0x0027": "v2 or v3", "0x005e": "v4", "0x0062": "v5p", "0x0063": "v5e", "0x006f": "v6e", "0x0076": "7x"}
CHIPS |= {"0x0083": "8i", "0x007c": "8t"}
FROM_METADATA = ("TPU_ACCELERATOR_TYPE", "TPU_WORKER_HOSTNAMES")


class Tpu(Vendor):
    kind = "tpu"
    probe_variables = {"TPU_LOG_DIR": "disabled"}  # noqa: RUF012
    variables = (*FROM_METADATA, "TPU_WORKER_ID")

    @cached_property
    def chips(self) -> list[str]:
        return [CHIPS[device] for device in pci_devices(self.root, GOOGLE) if device in CHIPS]

    def targets(self) -> list[str]:
        return self.chips

    def fit(self, installed: BackendFacts) -> Fit | None:
        return Fit(["tpu"], f"a TPU ({self.chips[0]})", ANY_RELEASE, "libtpu") if self.chips else None

    def why_not_started(self) -> str:
        if unset := [name for name in FROM_METADATA if not os.environ.get(name)]:
            return f"libtpu would ask the cloud's metadata service. To compute on the TPU, set {' and '.join(unset)}"
        return "it would wait for the slice's other hosts" if "," in os.environ["TPU_WORKER_HOSTNAMES"] else ""

    def readiness(self, installation: Installation) -> Iterator[Check]:
        yield self._device()
        if reason := self.why_not_started():
            yield Check("tpu-device", "fail", reason)

    def steps(self, installation: Installation, *, device: bool) -> Iterator[Step]:
        yield Step("tpu-library", lambda: library(installation), ["imports"])
        if device:
            yield Step("tpu-device", self._device)

    def _device(self) -> Check:
        if not self.chips:
            return Check("tpu-device", "fail", "there is no TPU, so JAX uses the CPU", "run it on a TPU VM")
        nodes = [*self.root.glob("dev/accel[0-9]*"), *self.root.glob("dev/vfio/[0-9]*")]
        if not nodes or not all(os.access(node, os.R_OK | os.W_OK) for node in nodes):
            fix = "get access to /dev/accel* or /dev/vfio; a container needs --privileged"
            return Check("tpu-device", "fail", "you may not open the TPU's devices", fix)
        return Check("tpu-device", "ok", f"{len(self.chips)} of TPU {self.chips[0]}")


VENDOR = Tpu


def library(installation: Installation) -> Check:
    if other := os.environ.get("TPU_LIBRARY_PATH"):
        detail = f"TPU_LIBRARY_PATH makes JAX look for {other}, which may be for another release"
        return Check("tpu-library", "warn", detail, shell.unset("TPU_LIBRARY_PATH"))
    return Check("tpu-library", "ok", f"libtpu {installation.version('libtpu')} comes from this environment")
