"""One check, and its result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

Status = Literal["ok", "warn", "fail", "skip"]
JAX_STARTS = ("dependencies", "limits")  # what a check needs, if it imports JAX


@dataclass(frozen=True)
class Check:
    name: str
    status: Status
    detail: str
    fix: str | None = None  # a whole shell command, or else advice in words

    def __str__(self) -> str:
        return f"{self.status.upper():5}{self.name}: {self.detail}" + (f"\n     fix: {self.fix}" if self.fix else "")


class Step(NamedTuple):
    name: str
    run: Callable[[], Check]
    needs: Sequence[str] = ()  # the checks whose failure would make this one mislead
