"""Plain data as typed values. Whatever does not fit is refused with its file, its key and what is valid."""

import types
import typing
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import MISSING, dataclass, fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Literal, Self, TypeVar, cast

from .errors import FeedstockError

T = TypeVar("T")
_SCALARS = {
    str: "text, in quotes if it looks like a number",
    int: "a whole number with no quotes",
    bool: "true or false",
}


@dataclass(frozen=True)
class Place:
    """A key of a data file."""

    file: Path
    remedy: str
    keys: tuple[object, ...] = ()

    def __truediv__(self, key: object) -> Self:
        return type(self)(self.file, self.remedy, (*self.keys, key))

    def error(self, fault: str, valid: Iterable[object] = ()) -> FeedstockError:
        choices = ", ".join(map(str, valid))
        key = ".".join(map(str, self.keys)) or "the file"
        return FeedstockError(f"{self.file}: {key} {fault}.{f' Valid: {choices}.' if choices else ''} {self.remedy}")

    def among(self, values: Iterable[str], valid: Iterable[str]) -> None:
        """Each value is valid, and is there once."""
        valid, seen = list(valid), set()
        for value in values:
            if value not in valid:
                raise self.error(f"has the unknown '{value}'", valid)
            if value in seen:
                raise self.error(f"has '{value}' twice")
            seen.add(value)


def read(kind: type[T], value: object, place: Place) -> T:
    """`kind` is a dataclass of scalars, literals, sequences, mappings, optional values and such dataclasses."""
    return cast(T, _read(kind, value, place))


def _read(kind: object, value: object, place: Place) -> object:
    if kind is object or type(value) is kind:
        return value
    if isinstance(kind, type) and is_dataclass(kind):
        return _record(kind, value, place)
    shape, parts = typing.get_origin(kind), typing.get_args(kind)
    if shape in (types.UnionType, typing.Union):
        return None if value is None else _read(parts[0], value, place)
    if shape is Literal:
        if value not in parts:
            raise place.error(_found(value), parts)
        return value
    if shape in (Mapping, dict):
        if not isinstance(value, dict):
            raise place.error(f"{_found(value)}, and should be a mapping", typing.get_args(parts[0]))
        if keys := typing.get_args(parts[0]):
            place.among(value, keys)
        return {_read(parts[0], key, place / key): _read(parts[1], one, place / key) for key, one in value.items()}
    if shape in (Sequence, list, tuple):
        if not isinstance(value, list):
            raise place.error(f"{_found(value)}, and should be a list")
        items = [_read(parts[0], one, place / number) for number, one in enumerate(value)]
        return tuple(items) if shape is tuple else items
    raise place.error(f"{_found(value)}, and should be {_SCALARS[cast(type, kind)]}")


def _record(kind: type, value: object, place: Place) -> object:
    kinds, required = _fields(kind)
    if not isinstance(value, dict):
        raise place.error(f"{_found(value)}, and should be a mapping", kinds)
    place.among(value, kinds)
    if missing := [name for name in required if name not in value]:
        raise place.error(f"lacks {', '.join(missing)}")
    try:
        return kind(**{name: _read(kinds[name], one, place / name) for name, one in value.items()})
    except ValueError as error:  # from __post_init__
        raise place.error(str(error)) from error


@cache
def _fields(kind: type) -> tuple[dict[str, object], list[str]]:
    required = [one.name for one in fields(kind) if one.default is MISSING and one.default_factory is MISSING]
    return {one.name: one.type for one in fields(kind)}, required


def _found(value: object) -> str:
    return (
        "is empty"
        if value is None
        else f"is a {type(value).__name__}"
        if isinstance(value, dict | list)
        else f"is {value!r}"
    )
