"""Compiling for a GPU that is not there, from a description of it."""

import os
import re
import struct
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax.experimental import serialize_executable, topologies

from .computing import MATRIX

# A small made-up GPU. Older releases embed no descriptions, and none embeds one of every generation.
_DESCRIPTION = """
gpu_device_info {{
  threads_per_block_limit: 1024  threads_per_warp: {warp}  threads_per_core_limit: 1024
  shared_memory_per_block: 49152  shared_memory_per_block_optin: 49152  shared_memory_per_core: 65536
  registers_per_core_limit: 65536  registers_per_block_limit: 65536
  block_dim_limit_x: 2147483647  block_dim_limit_y: 65535  block_dim_limit_z: 65535
  core_count: 40  fpus_per_core: 64  clock_rate_ghz: 1.5
  memory_bandwidth: 300000000000  l2_cache_size: 4194304  device_memory_size: 8589934592
  {capability}
}}
platform_name: "{platform}"  dnn_version_info {{ major: 9 minor: 10 }}  device_description_str: "described"
"""


class ElfHeader(NamedTuple):
    abi_version: int
    machine: int
    flags: int


def elementwise(x: jax.Array) -> jax.Array:
    """tan and atan have no instruction, so they come from libdevice."""
    return jnp.tan(x) * jnp.arctan(x)


def kernels(function: Callable[[jax.Array], jax.Array], vendor: str, capability: str, warp: int) -> list[ElfHeader]:
    """Compile `function`, and read the code objects from the kernel cache that XLA_FLAGS names.
    Old releases write none without a driver, and keep them in the executable."""
    cache = Path(os.environ["XLA_FLAGS"].rpartition("--xla_gpu_kernel_cache_file=")[2])
    cache.unlink(missing_ok=True)
    description = _DESCRIPTION.format(warp=warp, capability=capability, platform=vendor.upper())
    topology = topologies.get_topology_desc(platform=vendor, topology="1x1x1", target_config=description)
    sharding = jax.NamedSharding(jax.sharding.Mesh(topology.devices, "gpu"), jax.sharding.PartitionSpec())
    compiled = jax.jit(function).lower(jax.ShapeDtypeStruct(MATRIX.shape, MATRIX.dtype, sharding=sharding)).compile()
    content = cache.read_bytes() if cache.exists() else serialize_executable.serialize(compiled)[0]
    return [ElfHeader(*struct.unpack_from("<8xB9xH28xI", content, m.start())) for m in re.finditer(b"\x7fELF", content)]
