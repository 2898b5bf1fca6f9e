"""Checks of the machine and the shell, for every backend."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from . import installer, machine, shell
from .installation import Installation
from .interpreter import venv_of, was_named, within
from .report import Check, Status
from .vendors import Fit, Vendor


def avx(installation: Installation, root: Path) -> Check:
    subdir = installation.records["python"].subdir if "python" in installation.records else ""
    lacking = machine.lacks_avx(root) and installation.core.cpu_baseline == "avx"
    if (subdir == "osx-64" or (subdir == "linux-64" and lacking)) and machine.is_arm_mac(root):
        fix = "use the Arm Python: make a new environment with CONDA_SUBDIR=osx-arm64, or with an arm64 Miniforge"
        fix = fix if subdir == "osx-64" else "use the Arm Python: run the container with --platform linux/arm64"
        return Check("avx", "fail", "this is an x86 Python, under Rosetta on an Arm Mac", fix)
    if lacking:
        fix = "build the feedstock's source origin: scripts/feedstock build cpu --origin source --cpu-baseline none"
        return Check("avx", "fail", "this CPU has no AVX, and this jaxlib needs it", fix)
    return Check("avx", "ok", "this CPU can run this build")


def python(installation: Installation) -> Check:
    found, prefix = installation.python, installation.prefix
    if found.venv and not any(installation.holds(Path(one)) for one in found.path if one.endswith("site-packages")):
        own = prefix / ("python.exe" if os.name == "nt" else "bin/python")
        fix = shell.command(own, "-m", "venv", "--system-site-packages", "--without-pip", found.venv)
        return Check("python", "fail", f"the venv {found.venv} does not see the packages of {prefix}", fix)
    typed, active = shutil.which("python"), os.environ.get("CONDA_PREFIX")
    elsewhere = typed and not within(Path(typed).parent, prefix) and not venv_of(typed, prefix)
    if elsewhere and active and Path(active) == prefix and not was_named():
        detail = f"the environment is active, yet `python` is {typed}. The checks below are of {found.executable}"
        return Check("python", "warn", detail, shell.put_first("PATH", found.executable.parent))
    return Check("python", "ok", f"{found.executable}" + (f", a venv on top of {prefix}" if found.venv else ""))


def variant(installation: Installation, vendors: Mapping[str, Vendor]) -> Check:
    """Is there a device that another build would use? One of the installed vendor's settles it."""
    installed = installation.backend
    if (own := vendors.get(installed.vendor)) and (own.fit(installed) or own.unusable_device(installation)):
        return Check("variant", "ok", f"{installed.name} is installed, and this machine has such a device")
    for vendor in vendors.values():
        if (fit := vendor.fit(installed)) and not _by_pip(installation, fit):
            return _another_build(installation, fit)
        if not installation.plugin_name and (warning := vendor.unusable_device(installation)):
            return warning
    return Check("variant", "ok", f"{installed.name} is installed, and no device here suits another build")


def _by_pip(installation: Installation, fit: Fit) -> bool:
    """A vendor's library that has no plugin wheel serves the CPU build too."""
    return bool(fit.library and installation.python.origin(fit.library))


def _another_build(installation: Installation, fit: Fit) -> Check:
    detail = f"this machine has {fit.device}, and the {installation.backend.name} build is installed"
    if "jaxlib" in installation.records and not installation.records["jaxlib"].subdir.startswith("linux"):
        return Check("variant", "warn", detail, "GPU builds exist for Linux only; on Windows, use WSL 2")
    return Check("variant", "fail", detail, installer.of(installation).switch(*fit.backends, releases=fit.releases))


def visibility(installation: Installation, vendor: Vendor, *, device: bool) -> Check:
    status: Status = "fail" if device else "warn"
    backend = installation.backend
    ours = {backend.vendor, vendor.kind} if installation.plugin_name else set()
    for name in ("JAX_PLATFORMS", "JAX_PLATFORM_NAME"):
        listed = os.environ[name].split(",") if os.environ.get(name) else []
        # Another package's plugin may bring a platform of its own.
        others = {entry.name for _, dist in installation.python.distributions for entry in dist.entry_points
                  if entry.group == "jax_plugins" and not entry.name.startswith("xla_")}  # fmt: skip
        if not others and (unknown := [one for one in listed if one not in {"cpu", *ours}]):
            detail = f"{name}={os.environ[name]} asks for '{unknown[0]}', which the {backend.name} build does not have"
            return Check("visibility", status, detail, shell.unset(name))
        if ours and listed and listed[0] not in ours:
            detail = f"{name}={os.environ[name]} keeps JAX off the {vendor.kind.upper()}"
            return Check("visibility", status, detail, shell.unset(name))
    for name in vendor.hiding_variables:
        if name in os.environ and (os.environ[name].strip() in ("", "-1") or (device and vendor.all_hidden())):
            return Check("visibility", status, f"{name}='{os.environ[name]}' hides every GPU", shell.unset(name))
    return Check("visibility", "ok", "no environment variable hides a device")
