"""The user's variables that may hold a password.

Through script_env, conda-build would print them at every render and write them into its work folder. So they are read
from the process that runs conda-build.
"""

import os

import psutil


def _wanted(name: str) -> bool:
    return name.startswith("PIP_") or name == "JAXLIB_BAZEL_CACHE"


def restore() -> None:
    """conda-build's own PIP_ variables go, since they forbid downloads."""
    if "CONDA_BUILD" not in os.environ:
        return
    for name in [name for name in os.environ if _wanted(name)]:
        del os.environ[name]
    for parent in psutil.Process().parents():
        try:
            variables = parent.environ()
        except psutil.Error:
            continue
        if "CONDA_BUILD" not in variables:
            os.environ.update({name: value for name, value in variables.items() if _wanted(name)})
            return
