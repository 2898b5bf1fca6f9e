"""The CPU: jaxlib alone."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from .base import Backend

if TYPE_CHECKING:
    from ..bazel.rules import Rules
    from ..rows import Row


@dataclass(frozen=True, kw_only=True)
class Cpu(Backend):
    on_request = False

    def source_rules(self, row: "Row") -> "Rules":
        from ..bazel.rules import Rules

        return Rules(row)


BACKEND = Cpu
