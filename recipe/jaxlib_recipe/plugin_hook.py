"""Installed as jax_<backend>_plugin._conda. It runs during `import jax`, before any GPU library is loaded."""

import contextlib
import ctypes
import json
import os
from pathlib import Path
from typing import Any

# Marks a CUDA_ROOT as set by this file, so that a child process in another environment does not obey it.
_OURS = "_JAXLIB_CONDA_CUDA_ROOT"


def _prefix() -> Path:
    return Path(__file__).parents[4]  # not sys.prefix, which may be a venv on top of the environment


def _settings() -> Any:
    return json.loads(Path(__file__).with_suffix(".json").read_bytes())


def prepare_cuda() -> None:
    prefix = _prefix()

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
        for pattern in _settings()["sonames"]:
            for ours in sorted((prefix / "lib").glob(pattern)):
                if any(os.access(folder / ours.name, os.R_OK) for folder in others):
                    with contextlib.suppress(OSError):  # the plugin reports what it cannot load
                        ctypes.CDLL(str(ours))


def prepare_rocm() -> None:
    """Load ROCm from ROCM_PATH if the user names one. Otherwise the RPATH decides."""
    if not (root := os.environ.get("ROCM_PATH")):
        return
    settings = _settings()
    sonames = {
        soname
        for part in ("pjrt", "plugin")
        for soname in json.loads((_prefix() / f"share/jax-{settings['backend']}-{part}/build.json").read_bytes())[
            "external"
        ]
    }
    paths = [Path(root, folder, soname) for folder in settings["folders"] for soname in sorted(sonames)]
    waiting = [path for path in paths if path.exists()]
    for _ in paths:  # a library may load only after another has
        for path in waiting.copy():
            with contextlib.suppress(OSError):
                ctypes.CDLL(str(path))
                waiting.remove(path)
