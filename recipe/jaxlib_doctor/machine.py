"""What the system says of this machine. Each vendor looks for its own devices."""

import re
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
