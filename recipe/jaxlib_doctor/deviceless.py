"""Compiling for a GPU that is not there, from a description of it. The recipe's tests use this too."""

from collections.abc import Callable
from typing import Any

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


def elementwise(x: Any) -> Any:
    """tan and atan have no instruction, so they come from libdevice."""
    import jax.numpy as jnp

    return jnp.tan(x) * jnp.arctan(x)


def compiled(function: Callable[[Any], Any], vendor: str, capability: str, warp: int) -> Any:
    """`function` takes a 64 by 64 matrix."""
    import jax
    from jax.experimental import topologies

    description = _DESCRIPTION.format(warp=warp, capability=capability, platform=vendor.upper())
    topology = topologies.get_topology_desc(platform=vendor, topology="1x1x1", target_config=description)
    sharding = jax.NamedSharding(jax.sharding.Mesh(topology.devices, "gpu"), jax.sharding.PartitionSpec())
    return jax.jit(function).lower(jax.ShapeDtypeStruct((64, 64), "float32", sharding=sharding)).compile()
