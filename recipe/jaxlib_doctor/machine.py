"""What hardware and drivers this machine has."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from . import probes

CUDA_ERROR_NO_DEVICE = 100


class NvidiaGpu(NamedTuple):
    name: str
    capability: int  # 90 for sm_90


def read(path: Path) -> str:
    """A file of /proc or /sys, or nothing where the system has none."""
    try:
        return path.read_text(errors="replace")
    except OSError:
        return ""


def lacks_avx(root: Path = Path("/")) -> bool:
    flags = re.search(r"^flags\s*:(.*)", read(root / "proc/cpuinfo"), re.MULTILINE)  # only x86 has this line
    return bool(flags and "avx" not in flags[1].split())


@dataclass(frozen=True, kw_only=True)
class Machine:
    driver: tuple[int, ...] = ()  # the newest CUDA that NVIDIA's driver supports
    driver_error: str = ""
    nvidia_gpus: tuple[NvidiaGpu, ...] = ()  # whatever CUDA_VISIBLE_DEVICES says
    visible_nvidia_gpus: int = 0
    nvidia_card: bool = False  # on the PCI bus, with or without a driver
    amd_gpus: tuple[str, ...] = ()
    forbidden_amd_devices: tuple[Path, ...] = ()

    @classmethod
    def inspect(cls, root: Path = Path("/")) -> Self:
        answer = probes.ask("driver", env={"CUDA_VISIBLE_DEVICES": None})
        visible = probes.ask("driver") if "CUDA_VISIBLE_DEVICES" in os.environ else answer
        status = answer.get("status", 0)
        amd_devices = [root / "dev/kfd", *root.glob("dev/dri/renderD*")]
        return cls(
            driver=tuple(answer.get("version", ())),
            driver_error=answer.get("error", "" if status in (0, CUDA_ERROR_NO_DEVICE) else f"cuInit gave {status}"),
            nvidia_gpus=tuple(NvidiaGpu(*gpu) for gpu in answer.get("gpus", ())),
            visible_nvidia_gpus=len(visible.get("gpus", ())),
            nvidia_card=any(
                read(device / "vendor").strip() == "0x10de" and read(device / "class").startswith("0x03")
                for device in root.glob("sys/bus/pci/devices/*")
            ),
            amd_gpus=_amd_gpus(root),
            forbidden_amd_devices=tuple(path for path in amd_devices if not os.access(path, os.R_OK | os.W_OK)),
        )


def _amd_gpus(root: Path) -> tuple[str, ...]:
    """The kernel gives gfx90a as 90010."""
    nodes = "".join(map(read, sorted(root.glob("sys/class/kfd/kfd/topology/nodes/*/properties"))))
    versions = map(int, re.findall(r"gfx_target_version (\d+)", nodes))
    return tuple(f"gfx{v // 10000}{v // 100 % 100:x}{v % 100:x}" for v in versions if v)
