"""The recipe's test of an installed jaxlib: python -m jaxlib_recipe.checks BACKEND."""

import sys
import sysconfig
from pathlib import Path

from jaxlib_doctor.installation import Installation

from ..errors import FeedstockError

PREFIX = Path(sys.prefix)
CAN_AUDIT = not sysconfig.get_config_var("Py_GIL_DISABLED")  # py-rattler needs the stable ABI


def expect(condition: object, message: str) -> None:
    if not condition:
        raise FeedstockError(message)


def installation() -> Installation:
    return Installation.read(PREFIX)
