"""Checks of a TPU build. Those that need no device first leave the network, where the system lets them."""

import ctypes
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...checks import PREFIX, expect
from ...checks.environment import doctors_vendor
from . import Tpu

CLONE_NEWUSER, CLONE_NEWNET = 0x10000000, 0x40000000
SIDE = 256


def _leave_the_network() -> None:
    """This must come before the process has threads."""
    if ctypes.CDLL(None, use_errno=True).unshare(CLONE_NEWUSER | CLONE_NEWNET):
        print(f"  no network namespace ({os.strerror(ctypes.get_errno())}): only the variables keep libtpu off it")


def sharded_matmul(devices: Sequence[Any]) -> Any:
    """Compiled. The sum runs over the sharded axis, so it takes an all-reduce."""
    import jax
    import numpy as np

    mesh = jax.sharding.Mesh(np.array(devices), "chips")
    left, right, whole = (
        jax.NamedSharding(mesh, jax.sharding.PartitionSpec(*axes)) for axes in ((None, "chips"), ("chips", None), ())
    )
    shapes = (jax.ShapeDtypeStruct((SIDE, SIDE), "float32", sharding=one) for one in (left, right))
    compiled = jax.jit(jax.numpy.matmul, out_shardings=whole).lower(*shapes).compile()
    expect(len(devices) == 1 or "all-reduce" in compiled.as_text(), "the sharded matmul has no all-reduce")
    return compiled


def falls_back(_: Tpu) -> None:
    _leave_the_network()
    import jax
    from jax._src.cloud_tpu_init import get_tpu_library_path

    found = get_tpu_library_path()
    expect(found and Path(found).is_relative_to(PREFIX), f"JAX takes libtpu from {found}")
    if not doctors_vendor().targets():
        expect(
            jax.default_backend() == "cpu" and jax.numpy.arange(4).sum() == 6, "with no TPU, JAX does not use the CPU"
        )


def compiles(backend: Tpu) -> None:
    _leave_the_network()
    from jax.experimental import topologies

    for name in backend.topologies:
        devices = topologies.get_topology_desc(name, platform="tpu").devices
        expect(len(devices) > 1, f"{name} has one device, so nothing is sharded")
        sharded_matmul(devices)
        print(f"  a sharded matmul compiled for {len(devices)} of {devices[0].device_kind}")


def runs(_: Tpu) -> None:
    import jax
    import numpy as np

    ones = np.ones((SIDE, SIDE), "float32")
    expect((np.asarray(sharded_matmul(jax.local_devices())(ones, ones)) == SIDE).all(), "it gives the wrong values")
    expect(jax.default_backend() == "tpu", f"there is a TPU, and the backend is {jax.default_backend()}")
