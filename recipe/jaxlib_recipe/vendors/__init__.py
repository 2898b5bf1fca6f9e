"""One module per vendor, found by its name. Each has BACKEND, a subclass of base.Backend."""

import importlib
import os
from functools import cache

from .base import Backend


@cache
def names() -> list[str]:
    found = (name.removesuffix(".py") for folder in __path__ for name in os.listdir(folder))  # noqa: PTH208
    return sorted(name for name in found if name.isalnum() and name != "base")


def backend_class(vendor: str) -> type[Backend]:
    kind: type[Backend] = importlib.import_module(f"{__name__}.{vendor}").BACKEND
    return kind
