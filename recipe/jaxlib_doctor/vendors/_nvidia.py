"""NVIDIA's driver and libraries, as probes find them."""

import ctypes
import importlib
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from .. import probes
from ..machine import read

CUDA_ERROR_NO_DEVICE = 100


class Gpu(NamedTuple):
    name: str
    capability: int  # 90 for sm_90


class Driver(NamedTuple):
    version: tuple[int, ...] = ()
    error: str = ""
    gpus: tuple[Gpu, ...] = ()


class Loaded(NamedTuple):
    failed: list[str]
    mapped: list[str]


@dataclass(frozen=True, kw_only=True)
class Machine:
    driver: tuple[int, ...] = ()  # the newest CUDA that the driver supports
    driver_error: str = ""
    gpus: tuple[Gpu, ...] = ()  # whatever CUDA_VISIBLE_DEVICES says
    visible_gpus: int = 0
    card: bool = False  # on the PCI bus, with or without a driver

    @classmethod
    def inspect(cls, root: Path = Path("/")) -> Self:
        def ask(env: dict[str, None]) -> Driver:
            answer = probes.ask(driver, env)
            return Driver(error=answer.reason) if isinstance(answer, probes.NoAnswer) else answer

        found = ask({"CUDA_VISIBLE_DEVICES": None})
        return cls(
            driver=found.version,
            driver_error=found.error,
            gpus=found.gpus,
            visible_gpus=len((ask({}) if "CUDA_VISIBLE_DEVICES" in os.environ else found).gpus),
            card=any(
                read(device / "vendor").strip() == "0x10de" and read(device / "class").startswith("0x03")
                for device in root.glob("sys/bus/pci/devices/*")
            ),
        )


def driver() -> Driver:
    try:
        cuda = ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
    except OSError:
        return Driver()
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
    error = "" if status in (0, CUDA_ERROR_NO_DEVICE) else f"cuInit gave {status}"
    return Driver((version.value // 1000, version.value % 1000 // 10), error, tuple(gpus))


def libraries(backend: str, patterns: Sequence[str]) -> Loaded:
    """Load CUDA's libraries as JAX does, and tell which files that took."""
    registration = importlib.import_module(f"jax_plugins.xla_{backend}")
    getattr(registration, "_load_nvidia_libraries", lambda: None)()  # prefers pip's copies
    versions = importlib.import_module(f"jax_{backend}_plugin._versions")
    folder, failed = Path(versions.__file__ or "").parents[3], []
    for name in ("cuda_runtime", "cublas", "cudnn", "cufft", "cusolver", "cusparse"):
        try:
            getattr(versions, f"{name}_get_version")()
        except (RuntimeError, SystemError):  # some releases cannot translate their own C++ exceptions
            failed.append(name)
    failed += [pattern for pattern in patterns if not any(folder.glob(pattern))]
    return Loaded(failed, sorted(set(re.findall(r" (/.*)", Path("/proc/self/maps").read_text()))))
