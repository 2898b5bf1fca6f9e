"""Checks of what was installed."""

import json
import re
import shutil
import subprocess
from dataclasses import asdict
from pathlib import Path

from jaxlib_doctor import cuda, rocm
from jaxlib_doctor.installation import Installation
from jaxlib_doctor.machine import Machine
from jaxlib_doctor.report import Check

from ..audit import audit
from ..backends import Backend, catalog
from . import PREFIX, expect, installed


def packages(backend: Backend) -> None:
    """Run here too, the audit covers a plain `conda build`."""
    records = installed()
    expect(records["jax"]["version"] == records["jaxlib"]["version"], "jax and jaxlib differ in version")
    for_building = [name for name in records if re.fullmatch(r"(lib|cuda-).*-dev(_.*)?", name)]
    expect(not for_building, f"installed at run time: {for_building}")
    for name in ("jax", "jaxlib-core", "jaxlib-doctor", *backend.projects):
        findings = audit(Path(records[name]["extracted_package_dir"]), label=name)
        expect(not findings, "\n  ".join([f"{name} fails the audit:", *map(str, findings)]))


def gpu_obstacle() -> Check | None:
    """Why this machine cannot run the installed GPU build. One that builds every backend suits only some."""
    build = Installation.read(PREFIX, {name: asdict(row) for name, row in catalog().backends.items()})
    machine = Machine.inspect()
    if build.backend["vendor"] == "cuda":
        checks = [cuda.driver(build, machine), cuda.gpu(build, machine)]
    else:
        checks = [rocm.device(machine), rocm.version(build), rocm.libraries(build), rocm.gpu(build, machine)]
    return next((check for check in checks if check.status == "fail"), None)


def doctor(backend: Backend) -> None:
    program = shutil.which("jaxlib-doctor", path=PREFIX / "bin") or PREFIX / "Scripts" / "jaxlib-doctor"
    report = json.loads(subprocess.run([program, "--no-device", "--json"], stdout=subprocess.PIPE).stdout)
    # Where ROCm is not installed, the doctor is right to say so.
    failed = [c for c in report["checks"] if c["status"] == "fail" and not c["name"].startswith("rocm-")]
    expect(not failed, f"jaxlib-doctor finds fault with a new {backend.name} environment: {failed}")
