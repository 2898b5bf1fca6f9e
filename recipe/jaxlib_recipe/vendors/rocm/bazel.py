"""ROCm in the source origin."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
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

    def _version(self, root: str) -> str:
        file = Path(root, ".info", "version")
        return file.read_text(encoding="utf-8").strip() if root and file.is_file() else ""

    def _fits(self, root: str) -> bool:
        return self._version(root).partition(".")[0] == str(self.backend.major)

    def found_here(self, settings: Settings) -> Settings:
        if not settings.rocm_path and self._fits(self.backend.system_root):
            return replace(settings, rocm_path=self.backend.system_root)
        return settings

    def inputs(self, settings: Settings) -> list[object]:
        root = settings.rocm_path
        return [*super().inputs(settings), root and [root, self._version(root)]]

    def outside(self, settings: Settings) -> list[str]:
        return [self._version(settings.rocm_path)]

    def flags(self, settings: Settings, cache: Path) -> Iterator[str]:
        yield "--config=rocm_release_wheel"
        for scope in ("repo_env", "action_env"):  # upstream's rc file sets the one, and build.py the other
            yield f"--{scope}=ROCM_PATH={settings.rocm_path}"  # if empty, the toolchain downloads its own
            yield f"--{scope}=TF_ROCM_AMDGPU_TARGETS={','.join(self.targets(settings))}"

    def arguments(self, settings: Settings) -> Iterator[str]:
        yield from super().arguments(settings)
        yield f"--rocm_amdgpu_targets={','.join(self.targets(settings))}"

    def check_machine(self, settings: Settings) -> None:
        if not (root := settings.rocm_path):
            return
        check_path(Path(root), "the ROCm folder")
        if not self._fits(root):
            found = self._version(root)
            raise FeedstockError(
                f"{root} holds {f'ROCm {found}' if found else 'no ROCm'}, and {self.backend.name} needs ROCm "
                f"{self.backend.major}. Name another folder with --rocm-path, or leave it out to have one downloaded."
            )
