"""Running other programs. Arguments are always a list: nothing goes through a shell."""

import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from .errors import FeedstockError

Command = Sequence[str | Path]
PROGRESS = "::progress::"
_NOISE = re.compile(
    r"^ *Traceback \(most recent call last\):\n( {2,}.*\n)*"
    r"|^(The above exception|During handling of|WARNING: |OpenJDK|.*UserWarning: |  warnings\.warn).*",
    re.MULTILINE,
)


def run(
    command: Command,
    *,
    failure: str,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    capture: bool = True,
) -> str:
    """Return the command's standard output, or raise `failure` followed by the end of what it printed."""
    try:
        done = subprocess.run(
            command, cwd=cwd, env=env, stdin=subprocess.DEVNULL, capture_output=capture, text=True, errors="replace"
        )
    except OSError as error:
        raise FeedstockError(f"{failure}\n  cannot run {command[0]}: {error.strerror}") from error
    if done.returncode:
        raise FeedstockError("\n  ".join([failure, *(gist(done.stdout + done.stderr)[-15:] if capture else [])]))
    return done.stdout or ""


def gist(output: str) -> list[str]:
    """Another program's output, less its stack frames and its warnings."""
    return [line for line in _NOISE.sub("", output).splitlines() if line.strip()]


def progress(text: str) -> None:
    """Under conda-build, the mark lets the tool pick this line out of the log."""
    print(PROGRESS + text if "CONDA_BUILD" in os.environ else text, flush=True)
