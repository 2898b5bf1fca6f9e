"""The recipe's test of an installed jaxlib: python -m jaxlib_recipe.checks BACKEND."""

import ctypes
import sys
import sysconfig
from pathlib import Path

from jaxlib_doctor.installation import Installation

from ..errors import FeedstockError

PREFIX = Path(sys.prefix)
_IN_WINE = sys.platform == "win32" and hasattr(ctypes.CDLL("ntdll"), "wine_get_version")
# py-rattler needs the stable ABI, and a DLL that Wine 8 lacks. `build` has audited the packages all the same.
CAN_AUDIT = not sysconfig.get_config_var("Py_GIL_DISABLED") and not _IN_WINE


def expect(condition: object, message: str) -> None:
    if not condition:
        raise FeedstockError(message)


def installation() -> Installation:
    return Installation.read(PREFIX)
