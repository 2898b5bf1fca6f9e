"""`audit`: read-only checks of conda packages."""

import json
import sys
from argparse import Namespace
from dataclasses import asdict

from jaxlib_recipe.errors import FeedstockError

from ..channels.archives import audit_archive


def run(args: Namespace) -> int:
    status, reports = 0, []
    for package in args.packages:
        findings, problem = [], None
        try:
            findings = audit_archive(package)
        except FeedstockError as error:  # the other packages still get their report
            print(f"error: {error}", file=sys.stderr)
            status, problem = max(status, error.status), str(error)
        status = max(status, int(bool(findings)))
        ok = not (findings or problem)
        reports.append({"package": str(package), "ok": ok, "error": problem, "findings": [*map(asdict, findings)]})
        if not args.json and not problem:
            print("\n  ".join([f"{package.name}: {'ok' if ok else 'FAILED'}", *map(str, findings)]), flush=True)
    if args.json:
        print(json.dumps({"ok": not status, "packages": reports}, indent=2))
    return status
