"""The code objects from a compile with no device."""

import os
import re
import struct
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import jax
from jax.experimental import serialize_executable

from jaxlib_doctor.deviceless import compiled


class ElfHeader(NamedTuple):
    abi_version: int
    machine: int
    flags: int


def code(function: Callable[[jax.Array], jax.Array], vendor: str, capability: str, warp: int) -> bytes:
    """Compile `function`, and read its code from the kernel cache that XLA_FLAGS names.
    Old releases write none without a driver, and keep it in the executable."""
    cache = Path(os.environ["XLA_FLAGS"].rpartition("--xla_gpu_kernel_cache_file=")[2])
    cache.unlink(missing_ok=True)
    executable = compiled(function, vendor, capability, warp)
    return cache.read_bytes() if cache.exists() else bytes(serialize_executable.serialize(executable)[0])


def kernels(function: Callable[[jax.Array], jax.Array], vendor: str, capability: str, warp: int) -> list[ElfHeader]:
    content = code(function, vendor, capability, warp)
    return [ElfHeader(*struct.unpack_from("<8xB9xH28xI", content, m.start())) for m in re.finditer(b"\x7fELF", content)]
