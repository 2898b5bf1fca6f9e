"""What the system says of this machine. Each vendor looks for its own devices."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path


def read(path: Path) -> str:
    """A file of /proc or /sys, or nothing where the system has none."""
    try:
        return path.read_text(errors="replace")
    except OSError:
        return ""


def lacks_avx(root: Path = Path("/")) -> bool:
    flags = re.search(r"^flags\s*:(.*)", read(root / "proc/cpuinfo"), re.MULTILINE)  # only x86 has this line
    return bool(flags and "avx" not in flags[1].split())


def is_arm_mac(root: Path) -> bool:
    """Rosetta tells a translated program that the CPU is Intel's, on macOS and in a Linux container alike."""
    if (sysctl := root / "usr/sbin/sysctl").exists() and not (root / "proc/cpuinfo").exists():
        return subprocess.run([sysctl, "-n", "hw.optional.arm64"], capture_output=True).stdout.strip() == b"1"
    return "VirtualApple" in read(root / "proc/cpuinfo")


def pci_devices(root: Path, vendor: str, kind: str = "") -> Iterator[str]:
    """The IDs of a vendor's devices whose class starts with `kind`. They are listed with or without a driver."""
    for device in sorted(root.glob("sys/bus/pci/devices/*.0")):
        if read(device / "vendor").strip() == vendor and read(device / "class").startswith(kind):
            yield read(device / "device").strip()
