"""Does JAX compute? If not, experiments find the cause: a limit, a variable or a lost file."""

import contextlib
import os
import re
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from . import installer, packages, probes, shell, specs
from .installation import Installation
from .machine import read
from .probes import Computation, NoAnswer
from .report import Check
from .vendors import Vendor

# The variables that can change what JAX does.
STEERING = re.compile(
    r"(JAX|XLA|TF_(CPP|XLA|GPU|FORCE)|PJRT|OMP|OPENBLAS|MKL|NPY|NCCL|LD|DYLD)_\w+|PYTHON(PATH|WARNINGS|OPTIMIZE)"
)
_SHORTAGE = re.compile(
    r"crashed with|no answer in|thread|alloc|memory|map segment|temporarily unavailable|open files|the extension",
    re.IGNORECASE,
)
_LIBRARY = re.compile(r"lib/lib[^/]*\.(so(\.\d+)*|dylib)")


class Limit(NamedTuple):
    said: str
    fix: str


def _spare_threads(wanted: int) -> int:
    """How many more this process can start, up to `wanted`."""
    release, started, before = threading.Event(), [], threading.stack_size(1 << 17)
    with contextlib.suppress(RuntimeError, MemoryError):
        for _ in range(wanted):
            (thread := threading.Thread(target=release.wait)).start()
            started.append(thread)
    release.set()
    threading.stack_size(before)
    for thread in started:
        thread.join()
    return len(started)


def _tight_limits(root: Path) -> Iterator[Limit]:
    """Those that could stop XLA, which starts several threads for each core."""
    if sys.platform == "win32":
        return
    import resource

    def ulimit(flag: str, which: int, what: str, unit: int = 1, below: int = sys.maxsize) -> Iterator[Limit]:
        soft, hard = resource.getrlimit(which)
        if 0 <= soft < below:
            fix = (
                f"raise `ulimit -{flag}` where it is set: your profile, the job, or limits.conf. Or use a compute node"
            )
            most = "unlimited" if hard == resource.RLIM_INFINITY else hard // unit
            yield Limit(
                f"`ulimit -{flag}` allows {soft // unit} {what}", fix if soft == hard else f"ulimit -S -{flag} {most}"
            )

    memory = [
        *ulimit("v", resource.RLIMIT_AS, "kB of address space", 1024),
        *ulimit("d", resource.RLIMIT_DATA, "kB of data", 1024),
    ]
    wanted, group = 48 + 8 * (os.cpu_count() or 1), read(root / "proc/self/cgroup").rpartition("::/")[2].strip()
    full = []
    for folder in (root / "sys/fs/cgroup" / one for one in (Path(group), *Path(group).parents)):
        most, used = (read(folder / f"pids.{name}").strip() for name in ("max", "current"))
        if most.isdecimal() and int(most) - int(used or 0) < wanted:
            fix = "raise the container's --pids-limit, or the job's TasksMax"
            full.append(Limit(f"the control group's pids.max allows {most} threads", fix))
    # This one counts all of the user's threads, so only a trial shows how many are left. Other limits spoil the trial.
    exhausted = not (memory or full) and _spare_threads(wanted) < wanted
    yield from ulimit("u", resource.RLIMIT_NPROC, "threads and processes", below=sys.maxsize if exhausted else wanted)
    yield from (*full, *memory)
    yield from ulimit("n", resource.RLIMIT_NOFILE, "open files", below=64)


def limits(installation: Installation, root: Path) -> Check:
    if not (tight := list(_tight_limits(root))):
        return Check("limits", "ok", "no limit on threads or memory is near")
    said, answer = "; ".join(limit.said for limit in tight), installation.python.on_cpu
    short = isinstance(answer, NoAnswer) and (not answer.started or _SHORTAGE.search(answer.reason + answer.output))
    if isinstance(answer, NoAnswer) and short and not _culprits(installation, probes.ON_CPU, answer):
        commands = [limit.fix for limit in tight if limit.fix.startswith("ulimit")]
        fix = shell.both(*commands) or tight[0].fix
        return Check("limits", "fail", f"{said}, and JAX does not start ({answer.reason})", fix)
    return Check("limits", "ok", f"{said}, which does not stop JAX on the CPU")


def _culprits(installation: Installation, env: probes.Variables, failure: NoAnswer) -> probes.Variables:
    """The fewest changes to the user's variables with which JAX computes. Nothing if no change helps."""
    python = installation.python
    changes: dict[str, str | None] = {name: None for name in os.environ if STEERING.fullmatch(name) and name not in env}
    if python.user_site in python.path:
        changes["PYTHONNOUSERSITE"] = "1"

    def works(some: probes.Variables) -> bool:
        return isinstance(python.ask(probes.compute, {**env, **some}), Computation)

    if not changes or not failure.started or failure.reason.startswith("no answer"):
        return {}
    if (named := {name: None for name in changes if name in failure.reason}) and works(named):
        return named
    if not works(changes):
        return {}
    for name in list(changes):
        if len(changes) > 1 and works({other: value for other, value in changes.items() if other != name}):
            del changes[name]
    return changes


def _beneath(installation: Installation) -> list[str]:
    """The packages that JAX needs on the CPU, Python's own apart."""
    found = ["jax", "jaxlib-core"]
    for name in found:
        needs = installation.records[name].depends if name in installation.records else ()
        found += {specs.split(spec)[0] for spec in needs} - {*found, "python", "python_abi", "jaxlib"}
    return found


def _explained(installation: Installation, env: probes.Variables, failure: NoAnswer) -> tuple[str, str]:
    """What is wrong, and its fix."""
    detail = f"JAX did not compute: {failure.reason}"
    if changes := _culprits(installation, env, failure):
        causes = (f"{name}={os.environ[name]}" if value is None else installation.python.user_site
                  for name, value in changes.items())  # fmt: skip
        fix = shell.both(*(shell.export(name, value or "") for name, value in changes.items()))
        return f"{detail}. It does without {' and '.join(causes)}", fix
    if lost := packages.lost_files(installation, _beneath(installation), _LIBRARY):
        return f"{detail}. {lost[0]}", lost[1]
    file = Path(os.path.relpath(failure.file or ".", installation.prefix)).as_posix()
    owners = [name for name, record in installation.records.items() if file in record.files]
    if owners and not failure.reason.startswith(("JaxRuntimeError", "XlaRuntimeError", "RuntimeError")):
        return f"{detail} (in {failure.file})", installer.of(installation).reinstall(*owners)
    return detail, "the doctor knows no cause for this: put the output of `jaxlib-doctor --report` in a bug report"


def computation(installation: Installation, vendor: Vendor | None) -> Check:
    """On the vendor's device, or with none on the CPU."""
    python = installation.python
    if vendor and (reason := vendor.why_not_started()):
        return Check("computation", "skip", reason)
    env = vendor.probe_variables if vendor else probes.ON_CPU
    answer = python.ask(probes.compute, env) if vendor else python.on_cpu
    if isinstance(answer, NoAnswer):
        if isinstance(python.on_cpu, NoAnswer):
            env, answer = probes.ON_CPU, python.on_cpu
        return Check("computation", "fail", *_explained(installation, env, answer))
    if stray := packages.stray_in_current_folder(installation, sorted(answer.modules)):
        return Check("computation", "fail", f"JAX computes elsewhere, but {stray[0]}", stray[1])
    advice = "put the output of `jaxlib-doctor --report` in a bug report"
    if not answer.right:
        return Check("computation", "fail", f"a matmul on {answer.device} gave the wrong value", advice)
    if vendor and answer.backend == "cpu":
        return Check("computation", "fail", f"JAX computes, but on the CPU. {answer.complaint}".strip(), advice)
    return Check("computation", "ok", f"a jitted matmul gave the right value on {answer.device}")
