"""ROCm in the source origin."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ...bazel.rules import GpuRules, check_path
from ...bazel.settings import Settings
from ...errors import FeedstockError
from . import Rocm


@dataclass(frozen=True)
class RocmRules(GpuRules):
    backend: Rocm

    options = ("gfx", "rocm_path")
    rc_files = ("build/rocm/rocm.bazelrc",)
    editable = False

    def typed_targets(self, settings: Settings) -> tuple[str, str]:
        return "--gfx", settings.gfx

    def valid_targets(self) -> list[str]:
        return list(self.backend.known_targets)

    def read_target(self, word: str) -> tuple[str, str]:
        return "gfx" + word.removeprefix("gfx"), ""

    def _root(self, settings: Settings) -> Path:
        return Path(settings.rocm_path or self.backend.system_root)

    def _version(self, settings: Settings) -> str:
        file = self._root(settings) / ".info" / "version"
        return file.read_text(encoding="utf-8").strip() if file.is_file() else ""

    def inputs(self, settings: Settings) -> list[object]:
        return [*super().inputs(settings), settings.rocm_path and [settings.rocm_path, self._version(settings)]]

    def outside(self, settings: Settings) -> list[str]:
        return [self._version(settings)]

    def flags(self, settings: Settings, cache: Path) -> Iterator[str]:
        yield "--config=rocm_release_wheel"
        for scope in ("repo_env", "action_env"):  # upstream's rc file sets the one, and build.py the other
            yield f"--{scope}=ROCM_PATH={self._root(settings)}"
            yield f"--{scope}=TF_ROCM_AMDGPU_TARGETS={','.join(self.targets(settings))}"

    def arguments(self, settings: Settings) -> Iterator[str]:
        yield from super().arguments(settings)
        yield f"--rocm_amdgpu_targets={','.join(self.targets(settings))}"

    def check_machine(self, settings: Settings) -> None:
        root, found = self._root(settings), self._version(settings)
        check_path(root, "the ROCm folder")
        if found.partition(".")[0] != str(self.backend.major):
            raise FeedstockError(
                f"{root} holds {f'ROCm {found}' if found else 'no ROCm'}, and {self.backend.name} needs ROCm "
                f"{self.backend.major}. Install it, or name its folder with --rocm-path."
            )
