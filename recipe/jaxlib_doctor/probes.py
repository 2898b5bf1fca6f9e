"""Whatever loads a driver or JAX runs in a child process, since it may crash or hang."""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple, TypeVar

T = TypeVar("T")
_ANSWER = "jaxlib-doctor answer: "
_CHILD = f"""
import pickle, sys
sys.path.append(sys.argv[1])
print("\\n{_ANSWER}" + pickle.dumps(pickle.loads(bytes.fromhex(sys.argv[2]))()).hex(), flush=True)
"""


class NoAnswer(NamedTuple):
    reason: str


def ask(probe: Callable[[], T], env: Mapping[str, str | None] | None = None) -> T | NoAnswer:
    """`probe` is a module's function, or a partial of one. None in `env` unsets a variable."""
    seconds = os.environ.get("JAXLIB_DOCTOR_TIMEOUT", "")
    limit = int(seconds) if seconds.isdigit() else 60
    merged = {**os.environ, "TPU_SKIP_MDS_QUERY": "1", **(env or {})}
    try:
        done = subprocess.run(
            [sys.executable, "-B", "-P", "-c", _CHILD, Path(__file__).parents[1], pickle.dumps(probe).hex()],
            env={name: value for name, value in merged.items() if value is not None},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=limit,
        )
    except subprocess.TimeoutExpired:
        return NoAnswer(f"no answer in {limit} s (JAXLIB_DOCTOR_TIMEOUT sets the limit)")
    last_words = (done.stderr.strip().splitlines() or [""])[-1][:400]
    if done.returncode < 0:
        return NoAnswer(f"crashed with {signal.Signals(-done.returncode).name} {last_words}".strip())
    if done.returncode or _ANSWER not in done.stdout:
        return NoAnswer(last_words or f"exited with status {done.returncode}")
    answer: T = pickle.loads(bytes.fromhex(done.stdout.rpartition(_ANSWER)[2].splitlines()[0]))
    return answer


class Computation(NamedTuple):
    backend: str
    device: str
    right: bool


def compute() -> Computation:
    import jax
    import jax.numpy as jnp

    total = jax.jit(lambda x: jnp.sum(jnp.tanh(x) * 0 + x @ x))(jnp.full((8, 8), 2.0))
    return Computation(jax.default_backend(), jax.devices()[0].device_kind, float(total) == 2048)
