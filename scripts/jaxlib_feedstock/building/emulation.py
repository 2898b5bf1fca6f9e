"""Running another platform's packages on linux-64, under QEMU or Wine."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar

import yaml

from jaxlib_recipe import binaries, process
from jaxlib_recipe.errors import FeedstockError, UsageError

from .. import caching, logged
from ..channels import archives
from ..selection import this_platform
from ..toolenvs import conda_forge
from .stage import Stage


class Emulator:
    name: ClassVar[str]
    platform: ClassVar[str]

    def adapt(self, prefix: Path) -> None:
        """Make a new environment's programs runnable."""
        raise NotImplementedError

    @contextmanager
    def running(self, scratch: Path, prefix: Path) -> Iterator[dict[str, str]]:
        """The variables of a process in the environment."""
        raise NotImplementedError

    def script(self, path: Path, commands: Sequence[str]) -> process.Command:
        """Write a script that stops at the first failure, and return the command that runs it."""
        raise NotImplementedError


def _program(names: Sequence[str], packages: str) -> str:
    if not (found := next(filter(None, map(shutil.which, names)), None)):
        raise FeedstockError(f"--emulate needs {names[0]}. Install it; on Debian and Ubuntu: apt install {packages}")
    return found


class Qemu(Emulator):
    name, platform = "QEMU", "linux-aarch64"
    cpu = "cortex-a72"  # on the default one, OpenBLAS picks vector kernels that overflow under QEMU 7.2
    cpuinfo = "Features\t: fp asimd\nCPU implementer\t: 0x41\nCPU architecture: 8\nCPU part\t: 0xd08\n"

    def __init__(self) -> None:
        self.program = _program(["qemu-aarch64-static", "qemu-aarch64"], "qemu-user-static")
        self.root = Path(os.environ.get("QEMU_LD_PREFIX", "/usr/aarch64-linux-gnu"))
        if not any(self.root.glob("lib*/ld-linux-aarch64.so.1")):
            raise FeedstockError(
                f"--emulate needs Arm's C library in {self.root}, or in the folder that QEMU_LD_PREFIX names. "
                "Install it; on Debian and Ubuntu: apt install libc6-arm64-cross"
            )

    def adapt(self, prefix: Path) -> None:
        """Child processes need the emulator too, and telling the kernel of it needs root."""
        root = self._root_with_cpuinfo(prefix / ".qemu")
        for path in sorted(prefix.glob("bin/*")):
            if path.is_file() and binaries.read(path, only="elf"):
                real = path.rename(path.with_name(f".{path.name}"))
                words = shlex.join([self.program, "-cpu", self.cpu, "-L", str(root), "-0", str(path), str(real)])
                path.write_text(f'#!/bin/sh\nexec {words} "$@"\n', encoding="utf-8")
                path.chmod(0o755)

    def _root_with_cpuinfo(self, root: Path) -> Path:
        """QEMU looks for each file here first. XLA's kernels crash on an x86 machine's list of processors."""
        (root / "proc").mkdir(parents=True)
        for folder in (path for path in self.root.iterdir() if path.name != "proc"):
            (root / folder.name).symlink_to(folder.absolute())
        listed = (f"processor\t: {number}\n{self.cpuinfo}\n" for number in range(os.cpu_count() or 1))
        (root / "proc/cpuinfo").write_text("".join(listed), encoding="utf-8")
        return root

    @contextmanager
    def running(self, scratch: Path, prefix: Path) -> Iterator[dict[str, str]]:
        yield {"PATH": f"{prefix}/bin:{os.defpath}", "PREFIX": str(prefix), "HOME": str(scratch)}

    def script(self, path: Path, commands: Sequence[str]) -> process.Command:
        path.write_text("\n".join(commands) + "\n", encoding="utf-8")
        return ["sh", "-ex", path]


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


class Wine(Emulator):
    name, platform = "Wine", "win-64"

    def __init__(self) -> None:
        self.program = _program(["wine", "wine64"], "wine wine64")

    def adapt(self, prefix: Path) -> None:
        """Wine lacks a call that `platform` makes through this module, and Python manages without."""
        (prefix / "DLLs/_wmi.pyd").unlink(missing_ok=True)

    @contextmanager
    def running(self, scratch: Path, prefix: Path) -> Iterator[dict[str, str]]:
        variables = {
            "PATH": os.environ.get("PATH", os.defpath),
            "HOME": str(scratch),
            "LC_ALL": "C.UTF-8",
            "WINEPREFIX": str(scratch / "wine"),
            "WINEDEBUG": "-all",
            # The runtime libraries under test are the environment's. The other two would ask to be downloaded.
            "WINEDLLOVERRIDES": "mscoree,mshtml=;ucrtbase,msvcp140,vcruntime140,vcruntime140_1=n,b",
            "WINEPATH": ";".join(windows_path(prefix / folder) for folder in ("", "Library/bin", "Scripts")),
            "PREFIX": windows_path(prefix),
            "LIBRARY_INC": windows_path(prefix / "Library/include"),
        }
        try:
            process.run([self.program, "winecfg", "-v", "win10"], env=variables, failure="Wine does not start.")
            yield variables
        finally:
            subprocess.run([self.program, "wineboot", "--kill"], env=variables, capture_output=True)

    def script(self, path: Path, commands: Sequence[str]) -> process.Command:
        batch = path.with_suffix(".bat")
        lines = (f"{command}\nif %errorlevel% neq 0 exit /b 1\n" for command in commands)
        batch.write_text("".join(lines), encoding="utf-8", newline="\r\n")
        # Python cannot take a Unix file for its standard streams, and can take a pipe.
        piped = 'set -o pipefail; "$@" 2>&1 < <(:) | cat'
        return ["bash", "-c", piped, "bash", self.program, "cmd", "/c", windows_path(batch)]


def emulator_for(platform: str) -> Emulator:
    kinds = {kind.platform: kind for kind in (Qemu, Wine)}
    if platform not in kinds or this_platform() != "linux-64":
        raise UsageError(f"--emulate runs on linux-64, with --platform {' or '.join(kinds)}. Leave it out here.")
    return kinds[platform]()


def test_package(stage: Stage, name: str, emulator: Emulator, channels: Sequence[str | Path]) -> None:
    """The package's own `test` section. conda-build cannot run it, and writes its script for the wrong system."""
    package = stage.channel / name
    test = yaml.safe_load(archives.read_info(package, "recipe/meta.yaml")["recipe/meta.yaml"])["test"]
    itself = "{} =={} {}".format(*package.stem.rsplit("-", 2))
    commands = [*(f'python -c "import {module}"' for module in test.get("imports", ())), *test.get("commands", ())]
    with caching.scratch() as scratch:
        prefix, machine = scratch / "env", conda_forge.Machine(emulator.platform)
        conda_forge.install([itself, *test.get("requires", ())], prefix, machine, first=[stage.channel, *channels])
        emulator.adapt(prefix)
        archives.extract(package, scratch, "info")
        with emulator.running(scratch, prefix) as variables:
            logged.run(
                emulator.script(scratch / "run_test", commands),
                log=stage.log(f"test {name}"),
                env={**variables, "JAX_PLATFORMS": "cpu", "TPU_SKIP_MDS_QUERY": "1", "JAXLIB_DOCTOR_TIMEOUT": "600"},
                what=f"testing {name} under {emulator.name}",
                cwd=scratch / "info/test",
            )
