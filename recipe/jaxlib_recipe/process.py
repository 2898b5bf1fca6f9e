"""Running other programs. Arguments are always a list: nothing goes through a shell."""

import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from .errors import FeedstockError

Command = Sequence[str | Path]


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
        printed = (done.stdout + done.stderr).splitlines()[-15:] if capture else []
        raise FeedstockError("\n  ".join([failure, *printed]))
    return done.stdout or ""
