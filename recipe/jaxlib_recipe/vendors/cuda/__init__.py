"""NVIDIA. Its libraries come from conda-forge, and the virtual package __cuda tells the solver of a driver."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ...schema import Place
from ..base import AuditRules, GpuBackend, Level, Needs, Solver, Step

if TYPE_CHECKING:
    from jaxlib_doctor.facts import BackendFacts

    from ...bazel.rules import Rules
    from ...locks import Lock, Project, Toolkit
    from ...rows import Row

AUDIT_RULES = AuditRules(
    driver=[r"lib(cuda|nvidia-ml)\.so\.\d+"],
    providers={
        r"libcudart\.so.*": ["cuda-cudart"],
        r"libcublas(Lt)?\.so.*": ["libcublas"],
        r"libcudnn\w*\.so.*": ["libcudnn", "cudnn"],
        r"libcufft\.so.*": ["libcufft"],
        r"libcupti\.so.*": ["cuda-cupti"],
        r"libcurand\.so.*": ["libcurand"],
        r"libcusolver\.so.*": ["libcusolver"],
        r"libcusparse\.so.*": ["libcusparse"],
        r"libnccl\.so.*": ["nccl"],
        r"libnvJitLink\.so.*": ["libnvjitlink"],
        r"libnvrtc.*\.so.*": ["cuda-nvrtc"],
    },
    # dlopen leaves no DT_NEEDED, and XLA builds the sonames at run time.
    dlopened={
        "cudaRuntimeGetVersion": "libcudart.so",
        "cublasGetProperty": "libcublas.so",
        "cudnnGetProperty": "libcudnn.so",
        "cufftGetVersion": "libcufft.so",
        "cuptiGetVersion": "libcupti.so",
        "cusolverDnCreate": "libcusolver.so",
        "cusparseCreateCsr": "libcusparse.so",
        "ncclCommInitRank": "libnccl.so",
    },
    build_only=["cudnn", "cuda-nvcc(-impl)?"],
    rpath_leftovers=["/nvidia/", "/tensorrt"],
    also_named={"libcudnn": "cudnn"},
)


@dataclass(frozen=True, kw_only=True)
class Redistributables:
    cuda: str
    nccl: str


@dataclass(frozen=True, kw_only=True)
class Cuda(GpuBackend):
    toolkit: str
    extra: str
    tools: Sequence[str]
    pinned_by: Mapping[str, str]
    headers: Sequence[str]
    sonames: Sequence[str]
    cudnn: Mapping[str, Level]
    arm_only_targets: Sequence[str]
    source: Redistributables | None = None  # for a lock that names none
    ptxas_floors: Mapping[str, str] = field(default_factory=dict)

    never_shared = ("cudnn", "sonames", "source")
    on_request = False
    hook = Path(__file__).with_name("hook.py")
    checks = f"{__name__}.checks"
    audit_rules = AUDIT_RULES

    def validate(self, place: Place, platforms: Collection[str]) -> None:
        super().validate(place, platforms)
        if not re.fullmatch(rf"{self.major}\.\d+", self.toolkit):
            raise (place / "toolkit").error(f"is '{self.toolkit}', and should be a {self.major}.X")
        if "libcudnn" not in self.pinned_by:
            raise (place / "pinned_by").error("lacks libcudnn")
        if not self.cudnn:
            raise (place / "cudnn").error("is empty, and needs a level")
        for name, level in self.cudnn.items():
            if not re.fullmatch(r"\d+\.\d+", name) or not re.fullmatch(rf"{re.escape(name)}\.\d+", level.source):
                raise (place / "cudnn" / name).error("should be an X.Y whose `source` is an X.Y.Z of it")
            if level.below and not re.fullmatch(r"\d+(\.\d+)*", level.below):
                raise (place / "cudnn" / name / "below").error(f"is '{level.below}', and should be a version")
        (place / "ptxas_floors").among(self.ptxas_floors, self.known_targets)
        if wrong := [target for target in self.known_targets if not target.isdigit()]:
            raise (place / "known_targets").error(f"has '{wrong[0]}', and should have numbers such as \"90\"")

    @property
    def floors_extra(self) -> str:
        return self.extra

    @property
    def levels(self) -> Mapping[str, Level]:
        return self.cudnn

    @property
    def cuda_version(self) -> str:
        return self.toolkit

    def lock_toolkit(self, release: str, plugin: "Project", old: "Toolkit | None", solver: Solver) -> "Toolkit | None":
        from . import pins

        return pins.lock(self, release, plugin, old, solver)

    def needs(self, row: "Row") -> Needs:
        from . import pins

        # This loads it into a process that has no Python, and so no RPATH but the library's own.
        loads = f'LD_PRELOAD="$PREFIX/lib/{self.pjrt}/{self.library}" cat /proc/self/maps | grep {self.library}'
        return pins.needs(self, row)._replace(pjrt_tests=[loads])

    def targets_in(self, library: Path) -> Sequence[str]:
        from .fatbin import targets

        return targets(library)

    def facts(self) -> "BackendFacts":
        return replace(
            super().facts(),
            major=self.major,
            sonames=tuple(self.sonames),
            packages=tuple(self.pinned_by),
            known_targets=tuple(self.known_targets),
            compiler_floors=self.ptxas_floors,
        )

    def lock_toolchain(self, tree: Path, lock: "Lock") -> dict[str, str]:
        from . import pins

        return pins.toolchain(self, tree, lock.toolkits[self.name])

    def toolchain(self, lock: "Lock") -> Mapping[str, str] | None:
        locked = lock.source and lock.source.toolchains.get(self.name)
        return locked or (asdict(self.source) if self.source else None)

    def source_rules(self, row: "Row") -> "Rules":
        from .bazel import CudaRules

        return CudaRules(row, self)

    def check_steps(self, scratch: Path) -> Sequence[Step]:
        return [Step("libraries"), Step("compiles", {"XLA_FLAGS": f"--xla_gpu_kernel_cache_file={scratch}/kernels"})]


BACKEND = Cuda
