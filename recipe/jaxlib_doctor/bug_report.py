"""`--report`: one block to paste in public."""

import contextlib
import getpass
import os
import platform
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from . import installer, shell
from .installation import Installation
from .report import Check
from .running import STEERING

_OF_VENDORS = re.compile(r"(CUDA|NVIDIA|ROC[MR]|HIP|HSA|TPU|LIBTPU|ONEAPI|SYCL|ZE|CONDA_OVERRIDE)_\w+|MKLROOT")
_SECRET = re.compile(r"TOKEN|SECRET|PASS|KEY|AUTH|CREDENTIAL|HOSTNAME|ADDRESS")
_PACKAGES = re.compile(
    r"jax.*|python|numpy|scipy|ml_dtypes|flax|cuda-version|libcudnn|libcublas|nccl|libtpu|intel-sycl-rt"
)


def _facts(installation: Installation | None) -> Iterator[str]:
    yield f"system: {platform.system()} {platform.release()} {platform.machine()}, {os.cpu_count()} cores"
    if installation:
        with contextlib.suppress(OSError, ValueError):
            tool = installer.of(installation)
            yield f"made by: {'pixi' if isinstance(tool, installer.Pixi) else Path(tool.program).name}"
            yield f"channels: {' '.join(tool.channels)}"
        for name, record in sorted(installation.records.items()):
            if _PACKAGES.fullmatch(name):
                yield f"package: {name} {record.version} {record.build}"
    for name, value in sorted(os.environ.items()):
        if STEERING.fullmatch(name) or _OF_VENDORS.fullmatch(name):
            yield f"variable: {name}={'(hidden)' if _SECRET.search(name) else value}"


def _anonymous(text: str) -> str:
    homes = {os.environ.get(name, "") for name in ("HOME", "USERPROFILE")}
    users = {os.environ.get(name, "") for name in ("USER", "LOGNAME", "USERNAME", "SUDO_USER")}
    with contextlib.suppress(ImportError, KeyError, OSError):  # Windows has no pwd, and a container's user no entry
        users.add(getpass.getuser())
        import pwd

        users.add(pwd.getpwuid(os.getuid()).pw_name)
        homes.add(pwd.getpwuid(os.getuid()).pw_dir)
    homes = {spelt.rstrip("/\\") for home in homes if home for spelt in (home, os.path.realpath(home))} - {""}
    homes |= {Path(home).absolute().as_uri().removeprefix("file://") for home in homes}
    for home in sorted(homes, key=len, reverse=True):
        text = re.sub(rf"{re.escape(home)}(?![\w-])", "~", text)
    text = re.sub(r"(?<=[/\\])(home|Users)([/\\])[^/\\\s:'\"]+", r"\1\2USER", text)
    for user in sorted(users - {""}, key=len, reverse=True):
        text = re.sub(rf"(?<![^\W_]){re.escape(user)}(?![^\W_])", "USER", text)
    return text


def text(installation: Installation | None, checks: Sequence[Check]) -> str:
    body = "\n".join([*_facts(installation), "", *map(str, checks)]).replace("```", "'''")
    return f"```text\n{_anonymous(shell.without_credentials(body))}\n```"
