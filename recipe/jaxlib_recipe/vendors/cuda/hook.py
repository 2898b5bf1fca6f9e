"""Installed as jax_cuda<N>_plugin._conda. It runs during `import jax`, before any GPU library is loaded."""

import contextlib
import ctypes
import json
import logging
import os
import sys
from collections.abc import Callable
from pathlib import Path

# Marks a CUDA_ROOT as set by this file, so that a child process in another environment does not obey it.
_OURS = "_JAXLIB_CONDA_CUDA_ROOT"


def prepare_cuda() -> None:
    prefix = Path(__file__).parents[4]  # not sys.prefix, which may be a venv on top of the environment

    # XLA prefers the system's ptxas and libdevice unless JAX hands it a folder. That folder would override
    # the one in XLA_FLAGS, so we name none when the user has.
    inherited = os.environ.pop(_OURS, "")
    if inherited and "XLA_FLAGS" in os.environ:
        os.environ["XLA_FLAGS"] = os.environ["XLA_FLAGS"].replace(f'--xla_gpu_cuda_data_dir="{inherited}" ', "")
    if os.environ.get("CUDA_ROOT", "") in ("", inherited):
        os.environ.pop("CUDA_ROOT", None)
        if "--xla_gpu_cuda_data_dir" not in os.environ.get("XLA_FLAGS", ""):
            os.environ["CUDA_ROOT"] = os.environ[_OURS] = str(prefix)
            if any(Path(__file__).parents[1].glob("jaxlib-0.4.*")):  # its XLA looks for ptxas by the flag alone
                os.environ["XLA_FLAGS"] = f'--xla_gpu_cuda_data_dir="{prefix}" {os.environ.get("XLA_FLAGS", "")}'

    # Mosaic GPU looks for NVSHMEM only among pip's packages.
    for part, name in (("BC", "libnvshmem_device.bc"), ("SO", "libnvshmem_host.so.3")):
        if (prefix / "lib" / name).exists():
            os.environ.setdefault(f"MOSAIC_GPU_NVSHMEM_{part}_PATH", str(prefix / "lib" / name))

    # Our RPATH beats LD_LIBRARY_PATH, but cuDNN finds its parts by RUNPATH, which does not. What is already
    # loaded beats both.
    others = [Path(folder) for folder in os.environ.get("LD_LIBRARY_PATH", "").split(":") if folder]
    if others := [folder for folder in others if folder != prefix / "lib"]:
        for pattern in json.loads(Path(__file__).with_suffix(".json").read_bytes())["sonames"]:
            for ours in sorted((prefix / "lib").glob(pattern)):
                if any(os.access(folder / ours.name, os.R_OK) for folder in others):
                    with contextlib.suppress(OSError):  # the plugin reports what it cannot load
                        ctypes.CDLL(str(ours))


class _NoGpuError(Exception):
    pass


def _obstacle() -> str:
    try:
        status = ctypes.CDLL("libcuda.so.1").cuInit(0)
    except OSError:
        return "there is no NVIDIA driver"
    return {0: "", 100: "the NVIDIA driver offers no GPU"}.get(status, f"the NVIDIA driver fails with error {status}")


def adapt(registration: dict[str, Callable[..., None]]) -> None:
    """Upstream's version checks need a GPU. With none they end in a traceback, and CUPTI 13.2 crashes in them."""
    if "_check_cuda_versions" not in registration:
        return
    check, initialize = registration["_check_cuda_versions"], registration["initialize"]

    def check_where_it_can(*args: object, **kwargs: object) -> None:
        platforms = sys.modules["jax"].config.jax_platforms or "cuda"
        if not (obstacle := _obstacle()):
            check(*args, **kwargs)
        elif "cuda" in platforms or "gpu" in platforms:
            raise _NoGpuError(obstacle)

    def initialize_or_say_why() -> None:
        try:
            initialize()
        except _NoGpuError as obstacle:
            logging.getLogger("jax").warning("JAX has only the CPU: %s. For help, run jaxlib-doctor.", obstacle)
            # Or JAX would go on to say that no CUDA build is installed.
            vars(sys.modules["jax._src.xla_bridge"])["_suggest_missing_backends"] = lambda: None

    registration.update(_check_cuda_versions=check_where_it_can, initialize=initialize_or_say_why)
