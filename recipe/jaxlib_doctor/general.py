"""Checks for every backend."""

import os
import re
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

from .installation import Installation, install_command, version_key
from .probes import Computation, NoAnswer
from .report import Check, Status
from .vendors import Vendor

_JAX_PROJECT = re.compile(r"jax|jaxlib|jax-\w+-(plugin|pjrt)")


def avx(installation: Installation, *, lacking: bool) -> Check:
    if lacking and installation.core.cpu_baseline == "avx":
        fix = "build the feedstock's source origin: scripts/feedstock build cpu --origin source --cpu-baseline none"
        return Check("avx", "fail", "this CPU has no AVX, and this jaxlib needs it", fix)
    return Check("avx", "ok", "this CPU can run this build")


def jax_distributions(search_path: list[str]) -> list[tuple[str, metadata.Distribution]]:
    """In the order in which Python would find them."""
    named = ((dist.metadata["Name"] or "", dist) for dist in metadata.distributions(path=search_path))
    return [(n, dist) for name, dist in named if _JAX_PROJECT.fullmatch(n := name.lower().replace("_", "-"))]


def pip_over_conda(installation: Installation, search_path: list[str]) -> Check:
    foreign = {
        name: f"pip's {name} {dist.version} in {dist.locate_file('')}"
        + (f" hides conda's {version}" if (version := installation.version(name)) else "")
        for name, dist in jax_distributions(search_path)
        if (dist.read_text("INSTALLER") or "").strip() != "conda"
        or not Path(str(dist.locate_file(""))).resolve().is_relative_to(installation.prefix.resolve())
    }
    if foreign:
        fix = f"python -m pip uninstall {' '.join(foreign)} && {installation.reinstall_command()}"
        return Check("pip", "fail", "; ".join(foreign.values()), fix)
    return Check("pip", "ok", "pip has installed no JAX over conda's")


def versions(installation: Installation, search_path: list[str]) -> Check:
    found = {name: dist.version for name, dist in reversed(jax_distributions(search_path))}
    if missing := [name for name in ("jax", "jaxlib") if name not in found]:
        return Check("versions", "fail", f"{' and '.join(missing)}: not installed", "conda install jax")
    detail = ", ".join(f"{name} {version}" for name, version in sorted(found.items()))
    if len({version_key(version) for version in found.values()}) > 1:
        release = installation.version("jaxlib") or found["jaxlib"]
        return Check("versions", "fail", f"these differ: {detail}", f"conda install jax=={release} jaxlib=={release}")
    return Check("versions", "ok", detail)


def variant(installation: Installation, vendors: Mapping[str, Vendor]) -> Check:
    """Which build fits this machine?"""
    installed = installation.backend
    fits = ((name, fit) for name, vendor in vendors.items() if (fit := vendor.fit(installed)))
    vendor_name, fit = next(fits, ("", None))
    if fit and vendor_name != installed.vendor:
        detail = f"this machine has a GPU ({fit.device}), and the {installed.name} build is installed"
        if "jaxlib" in installation.records and not installation.records["jaxlib"].subdir.startswith("linux"):
            return Check("variant", "warn", detail, "GPU builds exist for Linux only; on Windows, use WSL 2")
        return Check("variant", "fail", detail, install_command(fit.backend))
    if not fit and not installation.plugin_name:
        for warning in filter(None, (vendor.unusable_device() for vendor in vendors.values())):
            return warning
    return Check("variant", "ok", f"{installed.name} is installed; {fit.backend if fit else 'cpu'} fits here")


def visibility(installation: Installation, vendor: Vendor, *, device: bool) -> Check:
    status: Status = "fail" if device else "warn"
    for name in ("JAX_PLATFORMS", "JAX_PLATFORM_NAME"):
        first = os.environ.get(name, "").split(",")[0]
        if installation.plugin_name and first not in ("", installation.backend.vendor, "gpu"):
            return Check("visibility", status, f"{name}={os.environ[name]} keeps JAX off the GPU", f"unset {name}")
    for name in vendor.hiding_variables:
        if name in os.environ and (os.environ[name].strip() in ("", "-1") or (device and vendor.all_hidden())):
            return Check("visibility", status, f"{name}='{os.environ[name]}' hides every GPU", f"unset {name}")
    return Check("visibility", "ok", "no environment variable hides a GPU")


def computation(installation: Installation, answer: Computation | NoAnswer, *, expect_gpu: bool) -> Check:
    fix = f"fix what failed above; if nothing did, {installation.reinstall_command()}"
    if isinstance(answer, NoAnswer):
        return Check("computation", "fail", f"JAX did not compute: {answer.reason}", fix)
    if not answer.right:
        return Check("computation", "fail", f"a matmul on {answer.device} gave the wrong value", fix)
    if expect_gpu and answer.backend == "cpu":
        return Check("computation", "fail", "JAX computes, but on the CPU", fix)
    return Check("computation", "ok", f"a jitted matmul gave the right value on {answer.device}")
