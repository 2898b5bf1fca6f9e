"""Intel. SYCL, Level Zero and MPI come from conda-forge. oneMKL's parts must match, so all come from Intel."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ..base import AuditRules, Needs, Step, WithInstallation

if TYPE_CHECKING:
    from ...rows import Row

_COMPILER_RUNTIME = r"lib(imf|irc|irng|svml)\.so"


@dataclass(frozen=True, kw_only=True)
class OneApi(WithInstallation):
    runtime: Mapping[str, str]

    in_all = False
    hook = Path(__file__).with_name("hook.py")
    checks = f"{__name__}.checks"
    audit_rules = AuditRules(
        providers={
            rf"{_COMPILER_RUNTIME}|libintlc\.so\.5": ["intel-cmplr-lib-rt"],
            r"libur_\w+\.so\.0": ["intel-cmplr-lib-ur"],
            r"libsycl\.so\.\d+": ["intel-sycl-rt"],
            r"libumf\.so\.0": ["umf"],
            r"libhwloc\.so\.15": ["libhwloc"],
            r"libOpenCL\.so\.1": ["ocl-icd"],
            r"libze_(loader|tracing_layer)\.so\.1": ["level-zero"],
            r"libmpi\.so\.12": ["impi_rt"],
        },
        unversioned=[_COMPILER_RUNTIME],
    )

    def needs(self, row: "Row") -> Needs:
        runtime = [f"{name} {versions}" for name, versions in self.runtime.items()]
        return super().needs(row)._replace(pjrt_run=runtime, plugin_run=runtime)

    def check_steps(self, scratch: Path) -> Sequence[Step]:
        mocked = {"LD_LIBRARY_PATH": str(scratch)}
        return [
            Step("write_mock", {"MOCK_MKL": str(scratch)}),
            Step("loads", mocked),
            Step("compiles", {**mocked, "XLA_FLAGS": f"--xla_gpu_kernel_cache_file={scratch}/kernels"}),
            Step("falls_back", {**mocked, "JAX_PLATFORMS": ""}),
        ]


BACKEND = OneApi
