"""Installed as jax_cuda<N>_plugin._conda. It runs during `import jax`, before any GPU library is loaded."""

import contextlib
import ctypes
import json
import os
from pathlib import Path

# Marks a CUDA_ROOT as set by this file, so that a child process in another environment does not obey it.
_OURS = "_JAXLIB_CONDA_CUDA_ROOT"


def prepare_cuda() -> None:
    prefix = Path(__file__).parents[4]  # not sys.prefix, which may be a venv on top of the environment

    # XLA prefers the system's ptxas and libdevice unless JAX hands it a folder. That folder would override
    # the one in XLA_FLAGS, so we name none when the user has.
    if os.environ.get("CUDA_ROOT", "") in ("", os.environ.pop(_OURS, "")):
        os.environ.pop("CUDA_ROOT", None)
        if "--xla_gpu_cuda_data_dir" not in os.environ.get("XLA_FLAGS", ""):
            os.environ["CUDA_ROOT"] = os.environ[_OURS] = str(prefix)

    # Our RPATH beats LD_LIBRARY_PATH, but cuDNN finds its parts by RUNPATH, which does not. What is already
    # loaded beats both.
    others = [Path(folder) for folder in os.environ.get("LD_LIBRARY_PATH", "").split(":") if folder]
    if others := [folder for folder in others if folder != prefix / "lib"]:
        for pattern in json.loads(Path(__file__).with_suffix(".json").read_bytes())["sonames"]:
            for ours in sorted((prefix / "lib").glob(pattern)):
                if any(os.access(folder / ours.name, os.R_OK) for folder in others):
                    with contextlib.suppress(OSError):  # the plugin reports what it cannot load
                        ctypes.CDLL(str(ours))
