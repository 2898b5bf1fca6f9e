"""Checks of a oneAPI build that need no GPU. oneMKL is a mock in them."""

import importlib
import os
import pkgutil
import re
from pathlib import Path

from jaxlib_doctor.deviceless import elementwise

from ...checks import PREFIX, expect
from ...checks.environment import doctors_vendor
from ...checks.mock_libraries import write_libraries
from . import OneApi

SPIR_V = (0x07230203).to_bytes(4, "little")


def write_mock(backend: OneApi) -> None:
    write_libraries(PREFIX, backend, Path(os.environ["MOCK_MKL"]))


def loads(backend: OneApi) -> None:
    import jax
    from jax._src import xla_bridge

    jax.devices()
    expect(backend.vendor in xla_bridge._backend_factories, "JAX did not discover the oneAPI plugin")
    for module in pkgutil.iter_modules(importlib.import_module(backend.plugin_module).__path__):
        importlib.import_module(f"{backend.plugin_module}.{module.name}")
    mapped = {Path(path) for path in re.findall(r" (/.*)", Path("/proc/self/maps").read_text())}
    for stem in ("libsycl.", "libze_loader.", "libmpi."):
        found = [path for path in mapped if path.name.startswith(stem)]
        expect(found and all(path.is_relative_to(PREFIX.resolve()) for path in found), f"{stem}so came from {found}")


def compiles(backend: OneApi) -> None:
    """A matmul would need a device, since oneDNN opens one to plan it."""
    from ...checks import deviceless

    code = deviceless.code(elementwise, backend.vendor, 'oneapi_compute_capability { architecture: "BMG" }', warp=32)
    expect(SPIR_V in code, "compiling for Battlemage gave no SPIR-V")
    print("  elementwise compiled to SPIR-V for Battlemage")


def falls_back(_: OneApi) -> None:
    if doctors_vendor().targets():
        print("  NOT RUN: there is an Intel GPU")
        return
    import jax

    expect(jax.default_backend() == "cpu" and jax.numpy.arange(4).sum() == 6, "with no GPU, JAX does not use the CPU")
