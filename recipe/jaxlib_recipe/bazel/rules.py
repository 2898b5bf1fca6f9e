"""What a vendor adds to a Bazel build. The base class adds nothing, and so builds jaxlib alone."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from ..errors import FeedstockError, UsageError
from ..files import digest
from ..rows import DEFAULT_ID, Row
from .settings import Settings


def check_path(path: Path, what: str) -> None:
    """These paths pass through upstream's shell commands and conda's Bazel wrapper, which quote nothing."""
    if not re.fullmatch(r"[\w/.@+,~-]+", str(path), re.ASCII):
        raise FeedstockError(
            f"Bazel's build cannot use {what} {str(path)!r}. Move it to a path of letters, digits and / . _ - alone."
        )


@dataclass(frozen=True)
class Rules:
    row: Row

    options: ClassVar[Sequence[str]] = ()  # the fields of Settings that only this vendor reads
    parts: ClassVar[Sequence[str]] = ()  # build.py's wheels jax-<vendor>-<part>, the likeliest to fail first
    rc_files: ClassVar[Sequence[str]] = ()  # upstream's, beside its .bazelrc
    editable: ClassVar[bool] = True
    crosses: ClassVar[bool] = True  # upstream has a toolchain from linux-64 to linux-aarch64 for it
    disk_gb: ClassVar[int] = 30
    memory_gb: ClassVar[int] = 8

    def settings_id(self, settings: Settings) -> str:
        """The variant key bazel_settings: it changes with whatever changes this row's binaries."""
        inputs = self.inputs(settings)
        return DEFAULT_ID if inputs == self.inputs(Settings()) else f"custom-{digest(json.dumps(inputs))}"

    def inputs(self, settings: Settings) -> list[object]:
        return settings.common_inputs()

    def targets(self, settings: Settings) -> list[str]:
        return []

    def local_toolkit(self, settings: Settings) -> bool:
        """Whether it compiles against the packages in Needs.local_toolkit."""
        return False

    def outside(self, settings: Settings) -> list[str]:
        """The versions of what the compile reads from the machine."""
        return []

    def flags(self, settings: Settings, cache: Path) -> Iterator[str]:
        """For Bazel."""
        yield from ()

    def arguments(self, settings: Settings) -> Iterator[str]:
        """For build.py. They pass through a shell, so they hold nothing that a user typed."""
        yield from ()

    def toolchain_arguments(self, settings: Settings) -> Iterator[str]:
        """Those that a release's lock decides."""
        yield from ()

    def found_here(self, settings: Settings) -> Settings:
        """With the defaults that depend on this machine spelt out, so that they reach the packages' hash."""
        return settings

    def check_machine(self, settings: Settings) -> None:
        """Raise if the machine lacks something."""

    def prepared(self, settings: Settings, cache: Path, prefix: Path | None) -> AbstractContextManager[None]:
        """Holds while Bazel runs. `prefix` is the host environment."""
        return nullcontext()

    def built_against(self, settings: Settings) -> dict[str, str]:
        """The audit holds the run pins against these versions."""
        return {}


@dataclass(frozen=True)
class GpuRules(Rules, ABC):
    parts = ("pjrt", "plugin")
    crosses = False
    disk_gb = 80
    memory_gb = 16

    @abstractmethod
    def typed_targets(self, settings: Settings) -> tuple[str, str]:
        """The option, and its value."""

    @abstractmethod
    def valid_targets(self) -> list[str]:
        """Oldest first."""

    @abstractmethod
    def read_target(self, word: str) -> tuple[str, str]:
        """The target that `word` names, and its suffix."""

    def targets(self, settings: Settings) -> list[str]:
        """In order, as 80, 90a or gfx942. Each suits the row's toolkit version and architecture."""
        backend, platform = self.row.backend, self.row.platform
        option, typed = self.typed_targets(settings)
        if (typed := typed.strip().lower()) == "all":
            return list(backend.default_targets(platform))
        valid, found = self.valid_targets(), {}
        for word in self._local_targets(option) if typed == "local" else re.split(r"[\s,;]+", typed.strip(",; ")):
            base, suffix = self.read_target(word)
            if base not in valid:
                choices = ", ".join([*valid, "all", "local"])
                raise UsageError(f"{option} '{word}' does not suit {backend.name} on {platform}. Valid: {choices}.")
            found[base + suffix] = (valid.index(base), suffix)
        return sorted(found, key=lambda target: found[target])

    def _local_targets(self, option: str) -> list[str]:
        from jaxlib_doctor import vendors

        if found := vendors.load()[self.row.backend.vendor].targets():
            return found
        raise UsageError(
            f"{option} local: this machine has no such GPU, or no driver for it. List the targets instead."
        )

    def inputs(self, settings: Settings) -> list[object]:
        return [*super().inputs(settings), self.targets(settings), settings.nccl, self.local_toolkit(settings)]

    def arguments(self, settings: Settings) -> Iterator[str]:
        if not settings.nccl:
            yield "--disable_nccl"
