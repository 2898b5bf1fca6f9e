"""The command: gather the facts, run the checks that suit the installed backend, and report."""

import argparse
import json
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

from . import general, probes, vendors
from .installation import Installation
from .machine import lacks_avx
from .report import Check


def diagnose(installation: Installation, *, device: bool, root: Path = Path("/")) -> Iterator[Check]:
    known = vendors.load(root)
    vendor = vendors.of(installation.backend, known)
    avx = general.avx(installation, lacking=lacks_avx(root))
    can_import = avx.status == "ok"
    yield avx
    yield general.pip_over_conda(installation, sys.path)
    yield general.versions(installation, sys.path)

    with ThreadPoolExecutor() as pool:
        env = {"XLA_PYTHON_CLIENT_PREALLOCATE": "false", **({} if device else {"JAX_PLATFORMS": "cpu"})}
        computed = pool.submit(probes.ask, probes.compute, env) if can_import else None
        yield general.variant(installation, known) if device else Check("variant", "skip", "--no-device")
        yield general.visibility(installation, vendor, device=device)
        yield from vendor.checks(installation, device=device, can_import=can_import)
        if computed:
            expect_gpu = device and bool(installation.plugin_name)
            yield general.computation(installation, computed.result(), expect_gpu=expect_gpu)
        else:
            yield Check("computation", "skip", "importing jaxlib would crash on this CPU")


def main() -> int:
    parser = argparse.ArgumentParser(prog="jaxlib-doctor", description="Tells why JAX is not using your GPU.")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    parser.add_argument("--no-device", action="store_true", help="leave out the checks that need hardware")
    args = parser.parse_args()
    checks = []
    try:
        for check in diagnose(Installation.read(Path(sys.base_prefix)), device=not args.no_device):
            checks.append(check)
            if not args.json:
                print(check, flush=True)
    except (OSError, ValueError) as error:
        checks.append(Check("environment", "fail", f"cannot be read: {error}", "conda doctor"))
        print(checks[-1], file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    ok = all(check.status != "fail" for check in checks)
    if args.json:
        print(json.dumps({"ok": ok, "checks": [asdict(check) for check in checks]}, indent=2))
    return int(not ok)
