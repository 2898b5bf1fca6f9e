"""Writing commands for the user's shell."""

import os
import re
import shlex
from collections.abc import Collection
from pathlib import Path


def command(*words: str | Path) -> str:
    if os.name == "nt":
        return " ".join(f'"{word}"' if re.search(r"[^\w:\\/.-]", word) else word for word in map(str, words))
    return shlex.join(map(str, words))


def both(*commands: str) -> str:
    return " && ".join(dict.fromkeys(filter(None, commands)))


def unset(*names: str) -> str:
    return both(*(f'set "{name}="' for name in names)) if os.name == "nt" else f"unset {' '.join(names)}"


def export(name: str, value: str) -> str:
    if not value:
        return unset(name)
    return f'set "{name}={value}"' if os.name == "nt" else f"export {name}={shlex.quote(value)}"


def put_first(name: str, folder: Path) -> str:
    return f'set "{name}={folder};%{name}%"' if os.name == "nt" else f'export {name}={command(folder)}:"${name}"'


def rename(old: Path, new: Path) -> str:
    return command("move" if os.name == "nt" else "mv", old, new)


def entries(name: str) -> list[str]:
    """Of a variable such as PYTHONPATH."""
    return [entry for entry in os.environ.get(name, "").split(os.pathsep) if entry]


def less(name: str, unwanted: Collection[str | Path]) -> str:
    """The variable's value with these folders taken out, however it spells them."""
    resolved = {os.path.realpath(one) for one in unwanted}
    return os.pathsep.join(entry for entry in entries(name) if os.path.realpath(entry) not in resolved)


def take_out(name: str, unwanted: Collection[str | Path]) -> str:
    return export(name, less(name, unwanted))


def without_credentials(text: str) -> str:
    """A URL may hold a password, conda's /t/TOKEN, or a signed query."""

    def cleaned(url: re.Match[str]) -> str:
        return re.sub(r"(?<=://)[^/]*@|/t/[^/]+(?=/)|\?[^'\"]*", "", url[0])

    return re.sub(r"\b(?!file:)[a-z][a-z0-9+]*://\S+", cleaned, text)
