"""The Python that the user runs: the environment's own, or a venv on top of it. What would it import?"""

import os
import re
import shutil
import site
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib import machinery, metadata
from pathlib import Path
from typing import Self, TypeVar

from . import probes
from .machine import read

T = TypeVar("T")


def within(path: str | Path, folder: str | Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def venv_of(executable: str | Path, prefix: Path) -> Path | None:
    """Its folder, if the executable is a venv's and that was made from the environment."""
    folder = Path(executable).absolute().parent.parent
    home = re.search(r"^home *= *(.*)", read(folder / "pyvenv.cfg"), re.MULTILINE)
    return folder if home and Path(home[1].strip()).resolve() in (prefix.resolve(), prefix.resolve() / "bin") else None


def was_named() -> bool:
    """With `python -m`, the user has said which Python."""
    return Path(sys.argv[0]).name == "__main__.py"


def normalised(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def search_path() -> tuple[list[str], str]:
    """As a probe, whose last entry is the doctor's own. The second value is the user's site folder."""
    return sys.path[:-1], site.getusersitepackages()


@dataclass(frozen=True, kw_only=True)
class Python:
    executable: Path
    venv: Path | None
    path: list[str]  # without the current folder
    user_site: str

    @classmethod
    def of_user(cls, prefix: Path) -> Self:
        executable = sys.executable if Path(sys.base_prefix) == prefix else str(prefix / "bin/python")
        if not was_named() and (typed := shutil.which("python")) and venv_of(typed, prefix):
            executable = typed
        answer = probes.ask(search_path, python=executable)
        path, user_site = (sys.path, site.getusersitepackages()) if isinstance(answer, probes.NoAnswer) else answer
        return cls(executable=Path(executable), venv=venv_of(executable, prefix), path=path, user_site=user_site)

    def ask(self, probe: Callable[[], T], env: probes.Variables | None = None) -> T | probes.NoAnswer:
        return probes.ask(probe, env, self.executable)

    @cached_property
    def on_cpu(self) -> probes.Computation | probes.NoAnswer:
        return self.ask(probes.compute, probes.ON_CPU)

    @cached_property
    def distributions(self) -> list[tuple[str, metadata.Distribution]]:
        """In the order in which Python would find them."""
        found = metadata.distributions(path=list(dict.fromkeys(self.path)))
        return [(normalised(name), dist) for dist in found if (name := _name(dist))]

    def distribution(self, name: str) -> metadata.Distribution | None:
        return next((dist for one, dist in self.distributions if one == normalised(name)), None)

    def origin(self, module: str) -> Path | None:
        """The file or the folder that `import module` would take from the search path."""
        return _origin(module, self.path)

    def in_current_folder(self, module: str) -> Path | None:
        """A script's own folder comes before the search path, and it is usually the current one."""
        return None if os.environ.get("PYTHONSAFEPATH") else _origin(module, [""])


def _name(dist: metadata.Distribution) -> str:
    text = dist.read_text("METADATA") or dist.read_text("PKG-INFO") or ""
    return match[1] if (match := re.search(r"^Name: *(\S+)", text, re.MULTILINE)) else ""


def _origin(module: str, path: list[str]) -> Path | None:
    spec = machinery.PathFinder.find_spec(module, path)
    if not (spec and spec.origin):
        return None
    return Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin)


def folder_of(dist: metadata.Distribution) -> Path:
    return Path(str(dist.locate_file("")))
