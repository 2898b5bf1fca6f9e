"""What a user can choose about a Bazel build."""

import json
import os
import re
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Self

from .. import schema
from ..errors import FeedstockError, UsageError
from ..files import sha256
from . import xla

_OWNED_BY_THE_DRIVER = ("HERMETIC_PYTHON_VERSION", "ML_WHEEL_TYPE")


@dataclass(frozen=True, kw_only=True)
class Settings:
    sm: str = "all"
    gfx: str = "all"
    cpu_baseline: str = "avx"
    debug: bool = False
    nccl: bool = True
    src_xla: str = ""
    xla_patch: tuple[str, ...] = ()
    rocm_path: str = ""
    local_cuda: bool = False
    build_param: tuple[str, ...] = ()
    # These leave the binaries as they are.
    jobs: int | None = None
    memory: int | None = None
    bazel_cache: str = ""
    bazel_cache_namespace: str = ""
    repository_cache: str = ""
    offline: bool = False
    remote_executor: str = ""
    remote_property: tuple[str, ...] = ()
    skip_size_check: bool = False

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            option = "--" + name.replace("_", "-")
            for text in value if isinstance(value, tuple) else [value]:
                if isinstance(text, str) and (not text.isprintable() or len(text) > 4096):
                    raise UsageError(f"{option} must be one line of at most 4096 printable characters.")
            if name in ("jobs", "memory") and value is not None and value < 1:
                raise UsageError(f"{option} must be 1 or more.")
        if not re.fullmatch(r"(\w[\w.-]*)?", self.bazel_cache_namespace, re.ASCII):
            raise UsageError("--bazel-cache-namespace takes letters, digits, '_', '.' and '-'.")
        if wrong := [text for text in self.remote_property if not re.fullmatch(r"[\w.-]+=.*", text)]:
            raise UsageError(f"--remote-property takes NAME=VALUE, not '{wrong[0]}'.")
        for flag in self.build_param:
            if re.search(r"://[^/]*@", flag):
                raise UsageError("Bazel logs every --build-param. Put credentials in --bazel-cache or ~/.netrc.")
            if not flag.startswith("-") or any(name in flag for name in _OWNED_BY_THE_DRIVER):
                owned = " or ".join(_OWNED_BY_THE_DRIVER)
                raise UsageError(f"--build-param takes one Bazel flag that does not set {owned}, not '{flag}'.")

    def common_inputs(self) -> list[object]:
        """What changes the binaries of every row."""
        return [
            _this_cpu() if self.cpu_baseline == "native" else self.cpu_baseline,
            self.debug,
            self.src_xla and xla.content_id(Path(self.src_xla)),
            [sha256(Path(patch)) for patch in self.xla_patch],
            self.build_param,
        ]

    def save(self, path: Path) -> Path:
        path.touch(0o600)
        path.write_text(json.dumps(asdict(self)), encoding="utf-8")
        return path

    @classmethod
    def from_environment(cls) -> Self:
        """The tool passes a file. Plain conda-build has the defaults, and a cache if JAXLIB_BAZEL_CACHE names one."""
        settings = cls()
        if path := os.environ.get("JAXLIB_BAZEL_SETTINGS"):
            try:
                values = json.loads(Path(path).read_bytes())
            except ValueError as error:
                raise FeedstockError(f"{path} is not JSON: {error}. Unset JAXLIB_BAZEL_SETTINGS.") from error
            settings = schema.read(cls, values, schema.Place(Path(path), "Unset JAXLIB_BAZEL_SETTINGS."))
        return replace(settings, bazel_cache=settings.bazel_cache or os.environ.get("JAXLIB_BAZEL_CACHE", ""))


def _this_cpu() -> str:
    import platform

    from jaxlib_doctor.machine import read

    features = re.search(r"^(flags|Features)\s*:.*", read(Path("/proc/cpuinfo")), re.MULTILINE)
    return f"native {features[0] if features else platform.node()}"
