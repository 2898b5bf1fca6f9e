"""One module per vendor, named as in the recipe. Each has VENDOR, a subclass of Vendor."""

import importlib
import pkgutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple

from ..facts import BackendFacts
from ..installation import Installation
from ..report import Check, Step

ANY_RELEASE = ">0"


class Fit(NamedTuple):
    backends: Sequence[str]  # the best first
    device: str  # in words
    releases: str = ""  # their range, if the vendor's builds may be at another release than the installed one
    library: str = ""  # a module that is enough for any build to use the device


class Vendor:
    """A vendor's view of this machine. Every default means "nothing"."""

    kind: ClassVar[str] = "gpu"  # as JAX calls its devices
    probe_variables: ClassVar[Mapping[str, str]] = {}  # for the computation on its device
    variables: ClassVar[Sequence[str]] = ()  # that give a process its device
    hiding_variables: ClassVar[Sequence[str]] = ()  # that can take every device away
    system_checks: ClassVar[Sequence[str]] = ()  # about software that no conda package brings

    def __init__(self, root: Path) -> None:
        self.root = root

    def targets(self) -> list[str]:
        """Those of the machine's devices, as a source build names them."""
        return []

    def fit(self, installed: BackendFacts) -> Fit | None:
        """The vendor's backends that suit this machine."""
        return None

    def unusable_device(self, installation: Installation) -> Check | None:
        """What `variant` says, if there is a device and no backend fits."""
        return None

    def all_hidden(self) -> bool:
        return False

    def steps(self, installation: Installation, *, device: bool) -> Iterator[Step]:
        yield from ()

    def why_not_started(self) -> str:
        """Why the doctor must not start JAX on the device."""
        return ""

    def readiness(self, installation: Installation) -> Iterator[Check]:
        """The checks that pass only where the build can run on a device."""
        yield Check("device", "fail", f"the doctor cannot look for {installation.backend.vendor} devices")


def load(root: Path = Path("/")) -> dict[str, Vendor]:
    names = sorted(module.name for module in pkgutil.iter_modules(__path__) if module.name.isalnum())
    return {name: importlib.import_module(f"{__name__}.{name}").VENDOR(root) for name in names}


def of(backend: BackendFacts, known: Mapping[str, Vendor]) -> Vendor:
    """A vendor that has no module here gets the general checks alone."""
    return known.get(backend.vendor) or Vendor(Path("/"))
