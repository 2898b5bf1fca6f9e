"""Registers the C++ handler, and calls it from jitted code."""

import ctypes
import sys

import jax
import numpy as np

library = ctypes.CDLL(f"{sys.prefix}/lib/libaxpy.so")
jax.ffi.register_ffi_target("axpy", jax.ffi.pycapsule(library.Axpy), platform="cpu")

x, y = np.arange(4, dtype="float32"), np.ones(4, dtype="float32")
call = jax.ffi.ffi_call("axpy", jax.ShapeDtypeStruct(x.shape, x.dtype))
result = jax.jit(lambda x, y: call(x, y, a=np.float32(2)))(x, y)
print("axpy gives", result.tolist())
np.testing.assert_array_equal(result, 2 * x + y)
