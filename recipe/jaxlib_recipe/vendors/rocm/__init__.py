"""AMD. conda-forge lacks the ROCm libraries that JAX links, so they come from AMD's own installation."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ...schema import Place
from ..base import AuditRules, GpuBackend, Needs, Step

if TYPE_CHECKING:
    from jaxlib_doctor.facts import BackendFacts

    from ...bazel.rules import Rules
    from ...rows import Row


@dataclass(frozen=True, kw_only=True)
class Rocm(GpuBackend):
    external: str
    system_root: str
    library_folders: Sequence[str]

    hook = Path(__file__).with_name("hook.py")
    checks = f"{__name__}.checks"
    audit_rules = AuditRules(rpath_leftovers=["_rocm_sdk"])

    def validate(self, place: Place, platforms: Collection[str]) -> None:
        super().validate(place, platforms)
        try:
            re.compile(self.external)
        except re.error as error:
            raise (place / "external").error(f"is no regular expression: {error}") from error

    def needs(self, row: "Row") -> Needs:
        return Needs(jaxlib_test_requires=[f"gcc_impl_{row.platform}"])  # for the mock libraries

    @property
    def search_folders(self) -> Sequence[str]:
        return self.library_folders

    @property
    def system_folders(self) -> Sequence[str]:
        return [f"{self.system_root}/{folder}" for folder in self.library_folders]

    def is_external(self, soname: str) -> bool:
        return bool(re.fullmatch(self.external, soname))

    def targets_in(self, library: Path) -> Sequence[str]:
        from .bundles import targets

        return targets(library)

    def facts(self) -> "BackendFacts":
        return replace(
            super().facts(), major=self.major, known_targets=tuple(self.known_targets), system_root=self.system_root
        )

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
