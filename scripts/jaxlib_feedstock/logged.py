"""Long commands: all their output goes to a log file, and their progress to the terminal."""

import os
import signal
import subprocess
import threading
import time
from collections.abc import Mapping
from pathlib import Path

from jaxlib_recipe.errors import FeedstockError
from jaxlib_recipe.process import PROGRESS, Command, gist

QUIET_SECONDS = 30
STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
# It ends the command's process group once our end of the pipe closes, even if we are killed outright.
_WATCH = 'exec 3<&0 </dev/null; ({ cat <&3; kill -TERM 0; } >/dev/null 2>&1 &); exec "$@" 3<&-'
_GUARD = ["/bin/sh", "-c", _WATCH, "sh"] if os.name == "posix" else []

_started = time.monotonic()
stopping = threading.Event()  # once set, every running command is ended


def say(text: str) -> None:
    minutes, seconds = divmod(int(time.monotonic() - _started), 60)
    print(f"[{minutes:2}:{seconds:02}] {text}\n", end="", flush=True)


def run(command: Command, *, log: Path, env: Mapping[str, str], what: str, cwd: Path | None = None) -> None:
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("wb") as sink, log.open(encoding="utf-8", errors="replace") as follower:
        child = subprocess.Popen(
            [*_GUARD, *command],
            env=env,
            cwd=cwd,
            stdin=subprocess.PIPE,
            stdout=sink,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        last_line, last_shown, running = "", time.monotonic(), True
        try:
            while running:
                if stopping.wait(0.05):
                    raise KeyboardInterrupt
                running = child.poll() is None
                for line in filter(None, map(str.strip, follower.readlines())):
                    last_line = line.removeprefix(PROGRESS)
                    if line.startswith(PROGRESS):
                        say(f"  {last_line}")
                        last_shown = time.monotonic()
                if time.monotonic() - last_shown > QUIET_SECONDS:
                    say(f"  still {what}: {last_line[:100]}")
                    last_shown = time.monotonic()
        finally:
            _end(child)
    if child.returncode:
        raise FeedstockError(f"Failed while {what}:\n  {_cause(log)}\nThe whole log is in {log}")


def _end(child: "subprocess.Popen[bytes]") -> None:
    if not _GUARD:
        child.terminate()
    child.communicate()


def _cause(log: Path) -> str:
    """The first errors in the log, since conda-build's report of them comes later and says less."""
    lines = [line for line in gist(log.read_text(encoding="utf-8", errors="replace")) if "exit status" not in line]
    errors = [number for number, line in enumerate(lines) if line.lower().startswith("error: ")]
    return "\n  ".join(lines[errors[0] :][:25] if errors else lines[-10:])
