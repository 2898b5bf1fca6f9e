"""Checks that JAX computes the right values."""

import jax
import jax.numpy as jnp
import numpy as np
from numpy.typing import ArrayLike

from ..vendors.base import Backend
from . import expect

MATRIX = np.random.default_rng(0).standard_normal((64, 64)).astype("float32")


def matmul(x: jax.Array) -> jax.Array:
    return jnp.tanh(jnp.matmul(x, x, precision="highest"))


def convolution(x: jax.Array) -> jax.Array:
    images = x.reshape(4, 4, 16, 16)
    return jnp.tanh(jax.lax.conv(images, images[:, :, :3, :3], (1, 1), "SAME", precision="highest"))


def _same(what: str, found: ArrayLike, expected: ArrayLike) -> None:
    expect(np.allclose(found, expected, rtol=1e-3, atol=1e-3), f"{what} gives the wrong values")


def on_cpu(_: Backend) -> None:
    expect(jax.default_backend() == "cpu", f"the backend is {jax.default_backend()}, not cpu")
    _same("jit", jax.jit(matmul)(MATRIX), np.tanh(MATRIX @ MATRIX))
    _same("grad", jax.grad(lambda x: jnp.sum(jnp.sin(x)))(MATRIX), np.cos(MATRIX))
    positive = MATRIX @ MATRIX.T + 64 * np.eye(64, dtype="float32")
    _same("LAPACK's Cholesky", jnp.linalg.cholesky(positive), np.linalg.cholesky(positive))


def on_gpu(_: Backend) -> None:
    expect(jax.default_backend() == "gpu", f"there is a GPU, and the backend is {jax.default_backend()}")
    for function in (matmul, convolution):
        on_host = jax.jit(function)(jax.device_put(MATRIX, jax.devices("cpu")[0]))
        _same(f"{function.__name__} on the GPU", jax.jit(function)(MATRIX), on_host)
