"""Pythons, named as 3.13 or, if free-threaded, as 3.14t."""

from packaging.version import Version


def free_threaded(python: str) -> bool:
    return python.endswith("t")


def minor(python: str) -> str:
    return python.removesuffix("t")


def order(python: str) -> tuple[Version, bool]:
    return Version(minor(python)), free_threaded(python)


def abi_tag(python: str) -> str:
    """As in a wheel's name: cp314t."""
    return "cp" + python.replace(".", "")


def build_tag(python: str) -> str:
    """As in a build string: py314t."""
    return "py" + python.replace(".", "")


def variant(python: str) -> str:
    """As conda-forge's variant key `python` spells it."""
    return f"{minor(python)}.* *_{'cpython' if Version(minor(python)) < Version('3.13') else abi_tag(python)}"
