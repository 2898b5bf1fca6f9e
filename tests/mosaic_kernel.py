"""Runs in a CUDA environment: compiles a Mosaic GPU kernel with no device, and says whether it has NVSHMEM."""

import jax
from jax.experimental.mosaic.gpu import core
from jax.experimental.pallas import mosaic_gpu

from jaxlib_doctor import deviceless


def add_one(x):
    def body(source, target):
        target[...] = source[...] + 1

    return mosaic_gpu.kernel(body, out_type=jax.ShapeDtypeStruct(x.shape, x.dtype))(x)


deviceless.compiled(add_one, "cuda", "cuda_compute_capability { major: 9 }", warp=32)
print("NVSHMEM:", core.is_nvshmem_available())
