"""Whatever loads a driver or JAX runs in a child process, since it may crash or hang."""

import logging
import os
import pickle
import re
import signal
import subprocess
import sys
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple, TypeVar

T = TypeVar("T")
Variables = Mapping[str, str | None]  # None unsets one
ON_CPU: Variables = {"JAX_PLATFORMS": "cpu", "JAX_PLATFORM_NAME": None}
_ALWAYS = {"TPU_SKIP_MDS_QUERY": "1", "JAX_TRACEBACK_FILTERING": "off", "XLA_PYTHON_CLIENT_PREALLOCATE": "false"}
_ANSWER = "jaxlib-doctor answer: "
# -P keeps the current folder out: the doctor runs none of the user's scripts.
_CHILD = f"import sys; sys.at_start = set(sys.modules); sys.path.append(sys.argv[1]); import {__name__} as p; p.serve()"
_FATAL = re.compile(r"^F\d{4} .*?\] (.*)|: F \S+\] (.*)|what\(\): +(.*)|^(LLVM ERROR.*|OpenBLAS.*)", re.MULTILINE)


class NoAnswer(NamedTuple):
    reason: str
    file: str = ""  # where an exception arose
    output: str = ""
    started: bool = True


def ask(probe: Callable[[], T], env: Variables | None = None, python: str | Path = sys.executable) -> T | NoAnswer:
    """`probe` is a module's function, or a partial of one."""
    seconds = os.environ.get("JAXLIB_DOCTOR_TIMEOUT", "")
    limit = int(seconds) if seconds.isdecimal() else 60
    merged = {**os.environ, **(env or {}), **_ALWAYS, "JAX_COMPILATION_CACHE_DIR": None}
    try:
        done = subprocess.run(
            [python, "-B", "-P", "-c", _CHILD, Path(__file__).parents[1], pickle.dumps(probe).hex()],
            env={name: value for name, value in merged.items() if value is not None},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=limit,
        )
    except subprocess.TimeoutExpired:
        return NoAnswer(f"no answer in {limit} s (JAXLIB_DOCTOR_TIMEOUT sets the limit)")
    except OSError as error:
        return NoAnswer(f"no process can be started: {error.strerror}", started=False)
    if _ANSWER in done.stdout:
        answer: T | NoAnswer = pickle.loads(bytes.fromhex(done.stdout.rpartition(_ANSWER)[2].splitlines()[0]))
        if isinstance(answer, NoAnswer):
            return answer._replace(output=done.stderr)
        if not done.returncode:
            return answer
    ending = f"exited with status {done.returncode}"
    if -done.returncode in signal.Signals.__members__.values():
        ending = f"crashed with {signal.Signals(-done.returncode).name}"
    return NoAnswer(f"{ending}: {_last_words(done.stderr)}".removesuffix(": "), output=done.stderr)


def _last_words(output: str) -> str:
    """After a fatal message, XLA prints its stack."""
    fatal = next(("".join(match.groups("")) for match in _FATAL.finditer(output)), "")
    lines = [line for line in output.splitlines() if line.strip() and not line.lstrip().startswith(("@", "***"))]
    return (fatal or "".join(lines[-1:])).strip()[:400]


def _described(error: BaseException) -> NoAnswer:
    while error.__cause__:  # numpy and JAX wrap the real one in advice
        error = error.__cause__
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith("<")]
    file = getattr(error, "path", None) or getattr(error, "filename", None) or (frames[-1].filename if frames else "")
    message = " ".join(str(error).split())[:400] or f"in {file}"
    return NoAnswer(f"{type(error).__name__}: {message}", file=str(file))


def serve() -> None:
    """In the child."""
    try:
        answer = pickle.loads(bytes.fromhex(sys.argv[2]))()
    except Exception as error:
        answer = _described(error)
    print(f"\n{_ANSWER}{pickle.dumps(answer).hex()}", flush=True)


class Computation(NamedTuple):
    backend: str
    device: str
    right: bool
    complaint: str  # JAX logs why a plugin does not start, and carries on
    modules: frozenset[str]  # the top-level ones that it had to search for


def compute() -> Computation:
    complaints: list[str] = []

    class Listener(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            error = record.exc_info and record.exc_info[1]
            complaints.append(_described(error).reason if error else record.getMessage())

    logging.getLogger("jax").addHandler(Listener(logging.WARNING))
    import jax
    import jax.numpy as jnp

    total = jax.jit(lambda x: jnp.sum(jnp.tanh(x) * 0 + x @ x))(jnp.full((8, 8), 2.0))
    searched = frozenset(
        name
        for name, module in list(sys.modules.items())
        if "." not in name and name not in {*vars(sys)["at_start"], __package__}
        if getattr(vars(module).get("__spec__"), "has_location", False)
    )
    backend, device = jax.default_backend(), jax.devices()[0].device_kind
    return Computation(backend, device, float(total) == 2048, "".join(complaints[:1]), searched)
