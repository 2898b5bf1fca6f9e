"""The user's pip settings that say how to reach an index, read alike for `bump` and for `build`."""

import ast
import sys
from functools import cache

from . import process

KEYS = ("cert", "client-cert", "extra-index-url", "find-links", "index-url", "proxy", "timeout", "trusted-host")
_ALIASES = {"default-timeout": "timeout", "pypi-url": "index-url"}


@cache
def load() -> dict[str, str]:
    """`pip download` alone would not look under [install], where most people put them."""
    listed = process.run([sys.executable, "-m", "pip", "config", "list"], failure="Cannot read your pip settings.")
    values = dict(line.split("=", 1) for line in listed.splitlines() if "=" in line)
    found = {}
    for section in ("global.", "install.", "download.", ":env:."):
        for typed, value in values.items():
            key = _ALIASES.get(typed.removeprefix(section), typed.removeprefix(section))
            if key in KEYS and (text := ast.literal_eval(value).strip()):
                found[key] = text
    return found


def variables() -> dict[str, str]:
    """For a pip that only downloads. On its command line, other users could read a password."""
    return {"PIP_REQUIRE_VIRTUALENV": "0"} | {f"PIP_{k.upper().replace('-', '_')}": v for k, v in load().items()}
