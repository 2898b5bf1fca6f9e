"""NVIDIA's driver, as a probe finds it, and what its statuses mean."""

import ctypes
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from .. import probes, shell
from ..machine import pci_devices, read

NEW_DRIVER = "install a current NVIDIA driver (in a container, run with --gpus all)"
CUDA_ERROR_NO_DEVICE = 100
# A status of cuInit, as in cuda.h: its cause, and its fix.
STATUSES = {
    2: ("it cannot reserve its address space", "lift `ulimit -v`: CUDA reserves far more than it uses"),
    3: ("it cannot initialise", "have /dev/nvidia-uvm made, by running `nvidia-modprobe -u -c 0` on the host"),
    34: ("this is the toolkit's stub, which only serves for linking", "remove the stub, and install a real driver"),
    35: ("the kernel's driver is too old", NEW_DRIVER),
    46: ("the GPU is busy, or in exclusive mode", "see in `nvidia-smi` who holds it, or ask for another GPU"),
    304: ("the system refused a call", "let the sandbox or the service open /dev/nvidia* and make local sockets"),
    500: ("a part of the driver is missing", "update Docker Desktop or the NVIDIA Container Toolkit"),
    801: ("this GPU or virtual GPU does not allow CUDA", "check the virtual GPU's profile and licence"),
    802: (
        "the GPUs are joined by NVSwitch, and Fabric Manager is not running",
        "have an administrator start nvidia-fabricmanager, in the driver's own version",
    ),
    803: (
        "the kernel module and the library are of different versions",
        "after an update of the driver, reboot; in a container, remove the image's own libcuda",
    ),
    804: (
        "this is a forward-compatibility library, which serves only data-centre GPUs",
        "remove the cuda-compat package, or update the host's driver",
    ),
    805: ("the MPS daemon does not answer", "restart nvidia-cuda-mps-control, or leave CUDA_MPS_PIPE_DIRECTORY unset"),
    999: (
        "the module nvidia_uvm is not loaded, or is stuck, as after a suspend",
        "have an administrator run `rmmod nvidia_uvm; modprobe nvidia_uvm`",
    ),
}


class Gpu(NamedTuple):
    name: str
    capability: int  # 90 for sm_90


class Driver(NamedTuple):
    version: tuple[int, ...] = ()
    status: int = 0
    file: str = ""
    gpus: tuple[Gpu, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Machine:
    driver: tuple[int, ...] = ()  # the newest CUDA that the driver supports
    driver_file: str = ""
    driver_error: str = ""
    driver_fix: str = ""
    gpus: tuple[Gpu, ...] = ()  # whatever CUDA_VISIBLE_DEVICES says
    visible_gpus: int = 0
    card: bool = False  # on the PCI bus, with or without a driver

    @classmethod
    def inspect(cls, root: Path = Path("/")) -> Self:
        card = any(True for _ in pci_devices(root, "0x10de", "0x03"))
        found = probes.ask(driver, {"CUDA_VISIBLE_DEVICES": None})
        if isinstance(found, probes.NoAnswer):
            return cls(
                driver_error=found.reason, driver_fix="see `nvidia-smi` and `dmesg`; a reboot may help", card=card
            )
        visible = probes.ask(driver) if "CUDA_VISIBLE_DEVICES" in os.environ and found.gpus else found
        error, fix = _explained(found, root) if found.status not in (0, CUDA_ERROR_NO_DEVICE) else ("", "")
        return cls(
            driver=found.version,
            driver_file=found.file,
            driver_error=error,
            driver_fix=fix,
            gpus=found.gpus,
            visible_gpus=len(visible.gpus) if isinstance(visible, Driver) else 0,
            card=card,
        )


def _explained(found: Driver, root: Path) -> tuple[str, str]:
    cause, fix = STATUSES.get(found.status, ("a fault that the doctor does not know", "see `nvidia-smi` and `dmesg`"))
    error = f"{cause} (cuInit gave {found.status} from {found.file}"
    if kernel := re.search(r" (\d+\.\d+[\d.]*) ", read(root / "proc/driver/nvidia/version")):
        error += f"; the kernel module is {kernel[1]}"
    # A stub, or an image's own library, may only hide a driver that works.
    ahead = [one for one in shell.entries("LD_LIBRARY_PATH") if os.path.realpath(f"{one}/libcuda.so.1") == found.file]
    if ahead:
        other = probes.ask(driver, {"LD_LIBRARY_PATH": shell.less("LD_LIBRARY_PATH", ahead)})
        if isinstance(other, Driver) and other.file and other.status in (0, CUDA_ERROR_NO_DEVICE):
            return f"{error}). It hides {other.file}, which works", shell.take_out("LD_LIBRARY_PATH", ahead)
    return f"{error})", fix


def mapped_files() -> list[str]:
    return sorted(set(re.findall(r" (/.*)", read(Path("/proc/self/maps")))))


def driver() -> Driver:
    before = mapped_files()
    try:
        cuda = ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
    except OSError:
        return Driver()
    files = sorted(mapped_files(), key=lambda path: path in before)
    file = next((path for path in files if Path(path).name.startswith("libcuda.so")), cuda._name)
    version, count = ctypes.c_int(), ctypes.c_int()
    cuda.cuDriverGetVersion(ctypes.byref(version))
    status = cuda.cuInit(0) or cuda.cuDeviceGetCount(ctypes.byref(count))
    gpus = []
    for number in range(count.value):
        device, major, minor, name = ctypes.c_int(), ctypes.c_int(), ctypes.c_int(), ctypes.create_string_buffer(256)
        cuda.cuDeviceGet(ctypes.byref(device), number)
        cuda.cuDeviceGetName(name, len(name), device)
        cuda.cuDeviceGetAttribute(ctypes.byref(major), 75, device)  # compute capability
        cuda.cuDeviceGetAttribute(ctypes.byref(minor), 76, device)
        gpus.append(Gpu(name.value.decode(errors="replace"), major.value * 10 + minor.value))
    return Driver((version.value // 1000, version.value % 1000 // 10), status, file, tuple(gpus))
