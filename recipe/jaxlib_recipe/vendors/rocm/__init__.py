"""AMD. conda-forge lacks the ROCm libraries that JAX links, so they come from AMD's own installation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..base import AuditRules, GpuBackend, Step, WithInstallation

if TYPE_CHECKING:
    from jaxlib_doctor.facts import BackendFacts

    from ...bazel.rules import Rules
    from ...rows import Row


@dataclass(frozen=True, kw_only=True)
class Rocm(WithInstallation, GpuBackend):
    hook = Path(__file__).with_name("hook.py")
    checks = f"{__name__}.checks"
    audit_rules = AuditRules(rpath_leftovers=["_rocm_sdk"])

    def targets_in(self, library: Path) -> Sequence[str]:
        from .bundles import targets

        return targets(library)

    def facts(self) -> "BackendFacts":
        return replace(super().facts(), major=self.major, known_targets=tuple(self.known_targets))

    def source_rules(self, row: "Row") -> "Rules":
        from .bazel import RocmRules

        return RocmRules(row, self)

    def check_steps(self, scratch: Path) -> Sequence[Step]:
        return [
            Step("write_mock", {"MOCK_ROCM": str(scratch)}),
            Step(
                "compiles", {"XLA_FLAGS": f"--xla_gpu_kernel_cache_file={scratch}/kernels", "ROCM_PATH": str(scratch)}
            ),
        ]


BACKEND = Rocm
