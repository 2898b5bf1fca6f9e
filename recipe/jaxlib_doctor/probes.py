"""Whatever loads a driver or JAX runs in a child process, since it may crash or hang."""

import ctypes
import importlib
import json
import os
import re
import signal
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

_ANSWER = "jaxlib-doctor answer: "


def ask(probe: str, *args: str, env: Mapping[str, str | None] | None = None) -> dict[str, Any]:
    """The probe's answer, or {"error": why there is none}. None in `env` unsets a variable."""
    seconds = os.environ.get("JAXLIB_DOCTOR_TIMEOUT", "")
    limit = int(seconds) if seconds.isdigit() else 60
    merged = {**os.environ, "TPU_SKIP_MDS_QUERY": "1", **(env or {})}
    try:
        done = subprocess.run(
            [sys.executable, "-B", "-P", __file__, probe, *args],
            env={name: value for name, value in merged.items() if value is not None},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=limit,
        )
    except subprocess.TimeoutExpired:
        return {"error": f"no answer in {limit} s (JAXLIB_DOCTOR_TIMEOUT sets the limit)"}
    last_words = (done.stderr.strip().splitlines() or [""])[-1][:400]
    if done.returncode < 0:
        return {"error": f"crashed with {signal.Signals(-done.returncode).name} {last_words}".strip()}
    if done.returncode or _ANSWER not in done.stdout:
        return {"error": last_words or f"exited with status {done.returncode}"}
    answer: dict[str, Any] = json.loads(done.stdout.rpartition(_ANSWER)[2].splitlines()[0])
    return answer


def _driver() -> dict[str, Any]:
    try:
        cuda = ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
    except OSError:
        return {}
    version, count = ctypes.c_int(), ctypes.c_int()
    cuda.cuDriverGetVersion(ctypes.byref(version))
    status = cuda.cuInit(0) or cuda.cuDeviceGetCount(ctypes.byref(count))
    gpus = []
    for number in range(count.value):
        device, major, minor, name = ctypes.c_int(), ctypes.c_int(), ctypes.c_int(), ctypes.create_string_buffer(256)
        cuda.cuDeviceGet(ctypes.byref(device), number)
        cuda.cuDeviceGetName(name, len(name), device)
        cuda.cuDeviceGetAttribute(ctypes.byref(major), 75, device)  # compute capability
        cuda.cuDeviceGetAttribute(ctypes.byref(minor), 76, device)
        gpus.append([name.value.decode(errors="replace"), major.value * 10 + minor.value])
    return {"version": [version.value // 1000, version.value % 1000 // 10], "status": status, "gpus": gpus}


def _libraries(backend: str, *patterns: str) -> dict[str, Any]:
    """Load CUDA's libraries as JAX does, and tell which files that took."""
    registration = importlib.import_module(f"jax_plugins.xla_{backend}")
    getattr(registration, "_load_nvidia_libraries", lambda: None)()  # prefers pip's copies
    versions = importlib.import_module(f"jax_{backend}_plugin._versions")
    folder, failed = Path(versions.__file__ or "").parents[3], []
    for name in ("cuda_runtime", "cublas", "cudnn", "cufft", "cusolver", "cusparse"):
        try:
            getattr(versions, f"{name}_get_version")()
        except (RuntimeError, SystemError):  # some releases cannot translate their own C++ exceptions
            failed.append(name)
    failed += [pattern for pattern in patterns if not any(folder.glob(pattern))]
    return {"failed": failed, "mapped": sorted(set(re.findall(r" (/.*)", Path("/proc/self/maps").read_text())))}


def _compute() -> dict[str, Any]:
    import jax
    import jax.numpy as jnp

    total = jax.jit(lambda x: jnp.sum(jnp.tanh(x) * 0 + x @ x))(jnp.full((8, 8), 2.0))
    return {"backend": jax.default_backend(), "device": jax.devices()[0].device_kind, "right": float(total) == 2048}


if __name__ == "__main__":
    chosen: Any = {"driver": _driver, "libraries": _libraries, "compute": _compute}[sys.argv[1]]
    print(_ANSWER + json.dumps(chosen(*sys.argv[2:])), flush=True)
