"""The result of one check."""

from dataclasses import dataclass
from typing import Literal

Status = Literal["ok", "warn", "fail", "skip"]


@dataclass(frozen=True)
class Check:
    name: str
    status: Status
    detail: str
    fix: str | None = None

    def __str__(self) -> str:
        return f"{self.status.upper():5}{self.name}: {self.detail}" + (f"\n     fix: {self.fix}" if self.fix else "")
