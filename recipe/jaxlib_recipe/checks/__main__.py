"""Each step runs in its own process with no activation, so that nothing but the packages can make it pass."""

import importlib
import os
import sys
import tempfile
from pathlib import Path

from .. import RECIPE, process
from ..backends import catalog
from ..errors import guarded
from ..vendors.base import Backend
from .environment import doctors_vendor, gpu_obstacle

# What Windows and Python need to start, and the time that a slow machine needs.
_KEPT = ("HOME", "PATHEXT", "SYSTEMROOT", "TEMP", "TMP", "TMPDIR", "USERPROFILE", "JAXLIB_DOCTOR_TIMEOUT")


def _step(backend: Backend, name: str, **variables: str) -> None:
    print(f"check: {name}", flush=True)
    process.run(
        [sys.executable, "-s", "-m", __package__, backend.name, name],
        cwd=RECIPE,
        env={
            **{key: os.environ[key] for key in (*_KEPT, *doctors_vendor().variables) if key in os.environ},
            "PATH": os.environ["PATH"] if os.name == "nt" else os.defpath,
            "JAX_PLATFORMS": "cpu",
            "TPU_SKIP_MDS_QUERY": "1",
            **variables,
        },
        capture=False,
        failure=f"The check {name} failed for {backend.name}: see above.",
    )


def _all_steps(backend: Backend) -> None:
    _step(backend, "environment.packages")
    _step(backend, "computing.on_cpu")
    _step(backend, "environment.doctor")
    if not backend.own_projects:
        return
    with tempfile.TemporaryDirectory() as scratch:
        for step in backend.check_steps(Path(scratch)):
            _step(backend, f"{backend.vendor}.{step.function}", **step.variables)
    if not (obstacle := gpu_obstacle()):
        driver_folders = os.environ.get("LD_LIBRARY_PATH", "")
        _step(backend, backend.device_check, JAX_PLATFORMS=f"{backend.vendor},cpu", LD_LIBRARY_PATH=driver_folders)
        return
    print(f"check: {backend.device_check} NOT RUN: {obstacle.detail}")
    if obstacle.name == "driver":
        _step(
            backend, "computing.on_cpu", JAX_PLATFORMS=f"{backend.vendor},cpu"
        )  # the plugin's start-up must not crash


def main() -> None:
    backend = catalog().backends[sys.argv[1]]
    if sys.argv[2:]:
        module, function = sys.argv[2].split(".")
        getattr(
            importlib.import_module(backend.checks if module == backend.vendor else f"{__package__}.{module}"), function
        )(backend)
    else:
        _all_steps(backend)


if __name__ == "__main__":
    sys.exit(guarded(main))
