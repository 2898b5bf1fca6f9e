"""`test`: the static checks, then pytest. With arguments, pytest alone."""

import os
import subprocess
import sys
from argparse import Namespace

from .. import ROOT
from ..rendering import generated
from ..toolenvs import tools


def run(args: Namespace) -> int:
    generated.require_checkout("test")
    commands: list[list[str]] = []
    if not args.pytest_args:
        linters = tools.ensure("linters", tools.LINTERS)
        commands += [
            [sys.executable, "-m", "ruff", "check"],
            [sys.executable, "-m", "ruff", "format", "--check"],
            [sys.executable, "-m", "mypy"],
            [linters.program("shellcheck"), ".ci/run", ".ci/open-pull-request", "recipe/build.sh"],
            [
                linters.program("actionlint"),
                "-shellcheck",
                linters.program("shellcheck"),
                "-ignore=label .* is unknown",
            ],
        ]
    commands.append([sys.executable, "-m", "pytest", *(args.pytest_args or ["-n2"])])
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
    for command in commands:
        print("+", *command, flush=True)
        if subprocess.call(command, cwd=ROOT, env=environment):
            return 1
    return 0
