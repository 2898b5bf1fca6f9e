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
    """Load ROCm from ROCM_PATH if the user names one. Otherwise the RPATH decides."""
    if not (root := os.environ.get("ROCM_PATH")):
        return
    prefix = Path(__file__).parents[4]  # not sys.prefix, which may be a venv on top of the environment
    settings = json.loads(Path(__file__).with_suffix(".json").read_bytes())
    facts = (prefix / f"share/jax-{settings['backend']}-{part}/build.json" for part in ("pjrt", "plugin"))
    sonames = {soname for path in facts for soname in json.loads(path.read_bytes())["external"]}
    paths = [Path(root, folder, soname) for folder in settings["folders"] for soname in sorted(sonames)]
    waiting = [path for path in paths if path.exists()]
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
