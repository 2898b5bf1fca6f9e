"""Checks of a oneAPI build that need no GPU. oneMKL is a mock in them. The plugin cannot compile with no device."""

import importlib
import os
import pkgutil
import re
from pathlib import Path

from ...checks import PREFIX, expect
from ...checks.environment import doctors_vendor
from ...checks.mock_libraries import write_libraries
from . import OneApi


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


def falls_back(_: OneApi) -> None:
    if doctors_vendor().targets():
        print("  NOT RUN: there is an Intel GPU")
        return
    import jax

    expect(jax.default_backend() == "cpu" and jax.numpy.arange(4).sum() == 6, "with no GPU, JAX does not use the CPU")
