"""The command's options and its output."""

import argparse
import io
import json
import os
import sys
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from . import bug_report
from .diagnosis import diagnose
from .installation import Installation
from .report import Check


def _checks(installation: Installation | Check, *, device: bool, root: Path) -> Iterator[Check]:
    if isinstance(installation, Check):
        yield installation
        return
    try:
        yield from diagnose(installation, device=device, root=root)
    except (OSError, ValueError) as error:
        yield _unreadable(error)


def _unreadable(error: Exception) -> Check:
    return Check("environment", "fail", f"cannot be read: {error}", "restore that file, or make the environment anew")


def _run(args: argparse.Namespace, root: Path) -> int:
    found: Installation | Check
    try:
        found = Installation.read(Path(sys.base_prefix))
    except (OSError, ValueError) as error:
        found = _unreadable(error)
    checks = []
    for check in _checks(found, device=not args.no_device, root=root):
        checks.append(check)
        if not (args.json or args.report):
            print(check, flush=True)
    ok = all(check.status != "fail" for check in checks)
    if args.json:
        print(json.dumps({"ok": ok, "checks": [asdict(check) for check in checks]}, indent=2), flush=True)
    elif args.report:
        print(bug_report.text(found if isinstance(found, Installation) else None, checks), flush=True)
    return int(not ok)


def main(root: Path = Path("/")) -> int:
    """`root` holds the machine's /proc, /sys and /dev."""
    parser = argparse.ArgumentParser(prog="jaxlib-doctor", description="Tells why JAX is not using your GPU.")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print the checks as JSON")
    form.add_argument("--report", action="store_true", help="print one block for a bug report, without your name")
    parser.add_argument("--no-device", action="store_true", help="leave out the checks that need hardware")
    args = parser.parse_args()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return _run(args, root)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit complains
        return 141
    except KeyboardInterrupt:
        return 130
