"""Google's TPUs. There is no plugin wheel: JAX imports libtpu, which has versions and terms of its own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ..base import Backend, Needs, Step, Terms

if TYPE_CHECKING:
    from packaging.specifiers import SpecifierSet

    from ...rows import Row

# With these, libtpu asks nothing of the cloud's metadata service, and writes no log.
DESCRIBED = {
    "TPU_SKIP_MDS_QUERY": "1",
    "TPU_ACCELERATOR_TYPE": "v5litepod-4",
    "TPU_WORKER_HOSTNAMES": "localhost",
    "TPU_LOG_DIR": "disabled",
}


@dataclass(frozen=True, kw_only=True)
class Tpu(Backend):
    topologies: Sequence[str]

    in_all = False
    relinked = False
    checks = f"{__name__}.checks"
    device_check = "tpu.runs"
    terms = Terms(
        "LicenseRef-Google-Cloud-Terms-of-Service",
        "libtpu is not open source: it is under Google Cloud's terms of service. Read them before you pass it on.",
    )

    @property
    def plugin(self) -> str:
        return "libtpu"

    @property
    def library(self) -> str:
        return "libtpu.so"

    def wheel_versions(self, release: str, asked: "Callable[[str, str], SpecifierSet]") -> "SpecifierSet":
        return asked(self.plugin, "tpu")

    def needs(self, row: "Row") -> Needs:
        return Needs(jaxlib_run=["requests"])  # jax[tpu] asks for it, to find a slice's other hosts

    def check_steps(self, scratch: Path) -> Sequence[Step]:
        return [Step("falls_back", {**DESCRIBED, "JAX_PLATFORMS": ""}), Step("compiles", DESCRIBED)]


BACKEND = Tpu
