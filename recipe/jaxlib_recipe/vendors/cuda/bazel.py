"""CUDA in the source origin."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ...bazel.rules import GpuRules
from ...bazel.settings import Settings
from . import Cuda, local, pins


@dataclass(frozen=True)
class CudaRules(GpuRules):
    backend: Cuda

    options = ("sm", "local_cuda")

    def typed_targets(self, settings: Settings) -> tuple[str, str]:
        return "--sm", settings.sm

    def valid_targets(self) -> list[str]:
        on_arm = self.row.system.machine == "aarch64"
        return [one for one in self.backend.known_targets if on_arm or one not in self.backend.arm_only_targets]

    def read_target(self, word: str) -> tuple[str, str]:
        """The suffix a exists from sm_90 on. Upstream's toolchain refuses f."""
        match = re.fullmatch(r"(?:sm_?|compute_)?(\d{1,2})\.?(\d)(a?)", word)
        if not match or (match[3] and int(match[1]) < 9):
            return "", ""
        return match[1] + match[2], match[3]

    def targets(self, settings: Settings) -> list[str]:
        """The last also gets PTX for later GPUs, which that of an `a` target does not serve."""
        typed = super().targets(settings)
        last = typed[-1].removesuffix("a")
        return [*(one for one in typed if one != last), last]

    def local_toolkit(self, settings: Settings) -> bool:
        return settings.local_cuda

    def _local_root(self, cache: Path) -> Path:
        """The same on every run, unlike conda-build's prefix."""
        return cache / "local-cuda" / f"{self.backend.name}-cudnn{self.row.cudnn}"

    def flags(self, settings: Settings, cache: Path) -> Iterator[str]:
        if settings.local_cuda:
            for part in ("cuda", "cudnn", "nccl"):
                yield f"--repo_env=LOCAL_{part.upper()}_PATH={self._local_root(cache) / part}"

    def arguments(self, settings: Settings) -> Iterator[str]:
        yield from super().arguments(settings)
        *older, newest = self.targets(settings)
        yield f"--cuda_major_version={self.backend.major}"
        # compute_ adds PTX, which later GPUs can run.
        yield "--cuda_compute_capabilities=" + ",".join([*(f"sm_{one}" for one in older), f"compute_{newest}"])
        if settings.local_cuda:  # it still chooses the CCCL and the NVSHMEM that are downloaded
            yield f"--cuda_version={self.backend.toolkit}.0"
        else:
            yield f"--cudnn_version={self.backend.cudnn[self.row.cudnn or ''].source}"

    def toolchain_arguments(self, settings: Settings) -> Iterator[str]:
        if not settings.local_cuda:
            yield from (f"--{name}_version={version}" for name, version in self._toolchain().items())

    def _toolchain(self) -> Mapping[str, str]:
        return self.backend.toolchain(self.row.lock) or {}

    @contextmanager
    def prepared(self, settings: Settings, cache: Path, prefix: Path | None) -> Iterator[None]:
        if not (settings.local_cuda and prefix):
            yield
            return
        from filelock import FileLock

        root = self._local_root(cache)
        root.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{root}.lock"):
            local.link(prefix, root)
            yield

    def built_against(self, settings: Settings) -> dict[str, str]:
        if settings.local_cuda:
            return pins.floors_of(self.backend, self.row).pins
        return {
            "cuda-version": self._toolchain()["cuda"].rpartition(".")[0],
            "libcudnn": self.backend.cudnn[self.row.cudnn or ""].source,
            "nccl": self._toolchain()["nccl"],
        }
