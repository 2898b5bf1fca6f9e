"""Checks of what was installed."""

import json
import re
import shutil
import subprocess
from pathlib import Path

from jaxlib_doctor import vendors
from jaxlib_doctor.report import Check

from ..vendors.base import Backend
from . import CAN_AUDIT, PREFIX, expect, installation


def packages(backend: Backend) -> None:
    """Run here too, the audit covers a plain `conda build`."""
    records = installation().records
    expect(records["jax"].version == records["jaxlib"].version, "jax and jaxlib differ in version")
    for_building = [name for name in records if re.fullmatch(r"(lib|cuda-).*-dev(_.*)?", name)]
    expect(not for_building, f"installed at run time: {for_building}")
    if not CAN_AUDIT:
        print("  the audit is NOT RUN here: py-rattler loads neither in a free-threaded Python nor under Wine")
        return
    from ..audit import audit

    for name in ("jax", "jaxlib-core", "jaxlib-doctor", *backend.projects):
        findings = audit(Path(records[name].extracted_package_dir), label=name)
        expect(not findings, "\n  ".join([f"{name} fails the audit:", *map(str, findings)]))


def doctors_vendor() -> vendors.Vendor:
    return vendors.of(installation().backend, vendors.load())


def gpu_obstacle() -> Check | None:
    """Why this machine cannot run the installed GPU build. One that builds every backend suits only some."""
    return next((check for check in doctors_vendor().readiness(installation()) if check.status == "fail"), None)


def doctor(backend: Backend) -> None:
    program = shutil.which("jaxlib-doctor", path=PREFIX / "bin") or PREFIX / "Scripts" / "jaxlib-doctor"
    report = json.loads(subprocess.run([program, "--no-device", "--json"], stdout=subprocess.PIPE).stdout)
    # Where the vendor's own software is not installed, the doctor is right to say so.
    excused = doctors_vendor().system_checks
    failed = [check for check in report["checks"] if check["status"] == "fail" and check["name"] not in excused]
    expect(not failed, f"jaxlib-doctor finds fault with a new {backend.name} environment: {failed}")
