"""Measuring the machine that builds."""

import os
import platform
import sys
from pathlib import Path

import psutil

from jaxlib_doctor.machine import read

from ..files import cache_dir, digest
from ..process import run
from ..rows import Row
from .plan import Host
from .settings import Settings


def inspect(row: Row, settings: Settings, *, subdir: str, output_base: Path, prefix: Path | None) -> Host:
    """`prefix` is the host environment, if there is one yet."""
    container_limit = read(Path("/sys/fs/cgroup/memory.max")).strip()
    memory = psutil.virtual_memory().total
    outside = sorted(path.stem for path in prefix.glob("conda-meta/*.json")) if prefix else []
    outside += row.backend.source_rules(row).outside(settings)
    if sys.platform == "darwin":  # upstream has no hermetic toolchain there
        outside += [platform.mac_ver()[0], run(["clang", "--version"], failure="Install Xcode: macOS builds need it.")]
    return Host(
        platform=subdir,
        cores=len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1,
        memory_gb=round(min(memory, int(container_limit) if container_limit.isdigit() else memory) / 2**30),
        cache=cache_dir() / "bazel",
        output_base=output_base,
        salt=digest(*outside),
    )
