"""Versions and their ranges, as far as the doctor meets them. The standard library has no version order."""

import operator
import re
from collections.abc import Callable

Key = tuple[int, ...]
_OPERATORS: dict[str, Callable[[Key, Key], bool]] = {
    ">=": operator.ge,
    "~=": operator.ge,
    ">": operator.gt,
    "<=": operator.le,
    "<": operator.lt,
    "!=": operator.ne,
    "==": operator.eq,
}


def version_key(version: str) -> Key:
    """The dotted numbers that it starts with."""
    numbers = re.match(r"\d+(\.\d+)*", version)
    return tuple(map(int, numbers[0].split("."))) if numbers else ()


def split(spec: str) -> tuple[str, str]:
    """The name and the range of `flax >0.12.6` or of `numpy>=2.2`. A build string is left out."""
    name = re.split(r"[\s<>=!~\[(;]", spec)[0]
    return name, next(iter(spec[len(name) :].partition(";")[0].replace(", ", ",").split()), "").strip("()")


def satisfies(version: str, wanted: str) -> bool:
    def meets(clause: str) -> bool:
        sign = clause[: len(clause) - len(clause.lstrip("<>=!~"))]
        found, bound = version_key(version), version_key(clause[len(sign) :])
        if clause.endswith("*") or not bound:
            found = found[: len(bound)]
        return _OPERATORS.get(sign, _OPERATORS["=="])((*found, *[0] * 8)[:8], (*bound, *[0] * 8)[:8])

    return any(all(map(meets, choice.split(","))) for choice in wanted.split("|"))
