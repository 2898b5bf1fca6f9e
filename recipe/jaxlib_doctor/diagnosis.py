"""Which checks run, and in what order. One cause gives one failure: what depends on it is skipped."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from . import general, packages, running, vendors
from .installation import Installation
from .report import JAX_STARTS, Check, Step


def _steps(installation: Installation, *, device: bool, root: Path) -> Iterator[Step]:
    known = vendors.load(root)
    vendor = vendors.of(installation.backend, known)
    yield Step("avx", partial(general.avx, installation, root))
    yield Step("python", partial(general.python, installation))
    yield Step("pip", partial(packages.pip_over_conda, installation), ["python"])
    yield Step("imports", partial(packages.imports, installation), ["pip"])
    yield Step("versions", partial(packages.versions, installation), ["imports"])
    yield Step("dependencies", partial(packages.dependencies, installation), ["versions"])
    yield Step("known-breaks", partial(packages.known_breaks, installation), ["versions"])
    yield Step("limits", partial(running.limits, installation, root), ["avx"])
    if device:
        yield Step("variant", partial(general.variant, installation, known), ["limits"])
    else:
        yield Step("variant", partial(Check, "variant", "skip", "--no-device"))
    yield Step("visibility", partial(general.visibility, installation, vendor, device=device), ["variant"])
    theirs = [step._replace(needs=["variant", *step.needs]) for step in vendor.steps(installation, device=device)]
    yield from theirs
    on_device = device and bool(installation.plugin_name)
    needs = [*JAX_STARTS, "visibility", *(step.name for step in theirs if on_device)]
    yield Step("computation", partial(running.computation, installation, vendor if on_device else None), needs)


def diagnose(installation: Installation, *, device: bool, root: Path = Path("/")) -> Iterator[Check]:
    causes: dict[str, str] = {}  # a check that did not pass: the failure behind that
    for step in _steps(installation, device=device, root=root):
        if cause := next((causes[name] for name in step.needs if name in causes), ""):
            causes[step.name] = cause
            yield Check(step.name, "skip", f"it depends on {cause}, which failed")
        else:
            check = step.run()
            if check.status == "fail":
                causes[step.name] = step.name
            yield check
