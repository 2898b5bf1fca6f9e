"""The command: gather the facts, run the checks that suit the installed backend, and report."""

import argparse
import json
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

from . import cuda, general, probes, rocm
from .installation import Installation
from .machine import Machine, lacks_avx
from .report import Check


def diagnose(installation: Installation, *, device: bool, root: Path = Path("/")) -> Iterator[Check]:
    backend = installation.backend
    avx = general.avx(installation, lacking=lacks_avx(root))
    can_import = avx.status == "ok"
    yield avx
    yield general.pip_over_conda(installation, sys.path)
    yield general.versions(installation, sys.path)

    with ThreadPoolExecutor() as pool:
        on_cpu = {"JAX_PLATFORMS": "cpu"}
        env = {"XLA_PYTHON_CLIENT_PREALLOCATE": "false", **({} if device else on_cpu)}
        computed = pool.submit(probes.ask, "compute", env=env) if can_import else None
        machine = Machine.inspect(root) if device else None
        yield general.variant(installation, machine) if machine else Check("variant", "skip", "--no-device")
        yield general.visibility(installation, machine)
        if backend["vendor"] == "cuda":
            if machine:
                yield cuda.driver(installation, machine)
                yield cuda.gpu(installation, machine)
            yield cuda.shadowing(installation)
            yield cuda.tools(installation)
            yield cuda.known_faults(installation, machine)
            if can_import:
                loaded = probes.ask("libraries", backend["name"], *backend["sonames"], env=on_cpu)
                yield cuda.libraries(installation, loaded)
        if backend["vendor"] == "rocm":
            yield rocm.libraries(installation)
            yield rocm.version(installation)
            if machine:
                yield rocm.device(machine)
                yield rocm.gpu(installation, machine)
        if computed:
            yield general.computation(installation, computed.result(), expect_gpu=device and bool(backend["vendor"]))
        else:
            yield Check("computation", "skip", "importing jaxlib would crash on this CPU")


def main() -> int:
    parser = argparse.ArgumentParser(prog="jaxlib-doctor", description="Tells why JAX is not using your GPU.")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    parser.add_argument("--no-device", action="store_true", help="leave out the checks that need hardware")
    args = parser.parse_args()
    backends = json.loads(Path(__file__).with_name("backends.json").read_bytes())
    checks = []
    try:
        for check in diagnose(Installation.read(Path(sys.base_prefix), backends), device=not args.no_device):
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
