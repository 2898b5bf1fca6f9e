"""Installed as jax_rocm<N>_plugin._conda. It runs during `import jax`, before any GPU library is loaded."""

import contextlib
import ctypes
import json
import logging
import os
import sys
from collections.abc import Callable
from pathlib import Path


def prepare_rocm() -> None:
    """Load ROCm from ROCM_PATH, and from AMD's wheels if pip has installed them. Otherwise the RPATH decides."""
    roots = [Path(root) for root in [os.environ.get("ROCM_PATH")] if root]
    roots += [root for folder in sys.path if folder for root in sorted(Path(folder).glob("_rocm_sdk_*"))]
    if not roots:
        return
    prefix = Path(__file__).parents[4]  # not sys.prefix, which may be a venv on top of the environment
    settings = json.loads(Path(__file__).with_suffix(".json").read_bytes())
    facts = (prefix / f"share/jax-{settings['backend']}-{part}/build.json" for part in ("pjrt", "plugin"))
    sonames = sorted({soname for path in facts for soname in json.loads(path.read_bytes())["external"]})
    found = (root / folder / soname for root in reversed(roots) for folder in settings["folders"] for soname in sonames)
    paths = {path.name: path for path in found if path.exists()}  # of each, the first root's
    waiting = list(paths.values())
    for _ in paths:  # a library may load only after another has
        for path in waiting.copy():
            with contextlib.suppress(OSError):
                ctypes.CDLL(str(path))
                waiting.remove(path)


def adapt(registration: dict[str, Callable[..., None]]) -> None:
    """With no GPU, upstream raises, and JAX prints the traceback at every start."""
    if not (initialize := registration.get("initialize")):
        return

    def initialize_or_say_why() -> None:
        try:
            initialize()
        except ValueError as error:
            if "No AMD GPUs" not in str(error):
                raise
            if sys.modules["jax"].config.jax_platforms != "cpu":
                logging.getLogger("jax").warning(
                    "JAX has only the CPU: there is no AMD GPU. For help, run jaxlib-doctor."
                )

    registration["initialize"] = initialize_or_say_why
