"""Reading what a native binary is and what it asks of the loader. Nothing here modifies a file."""

import struct
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from elftools.common.exceptions import ELFError
from elftools.elf.constants import P_FLAGS
from elftools.elf.elffile import ELFFile

_ELF_MACHINES = {"EM_X86_64": "x86_64", "EM_AARCH64": "aarch64"}
_MACHO_MACHINES = {0x01000007: "x86_64", 0x0100000C: "arm64"}
_PE_MACHINES = {0x8664: "x86_64", 0xAA64: "arm64"}
_LC_BUILD_VERSION = 0x32


class UnreadableBinaryError(Exception):
    """The file starts like a binary and is not one."""


@dataclass(frozen=True, kw_only=True)
class Binary:
    format: str
    machine: str
    needed: tuple[str, ...] = ()
    rpath: tuple[str, ...] = ()
    runpath: tuple[str, ...] = ()
    symbol_versions: tuple[str, ...] = ()  # such as GLIBC_2.27; for Mach-O, MACOS_11.0
    executable_stack: bool = False


def read(path: Path) -> Binary | None:
    """None for a symlink, or for a file that is not ELF, Mach-O or PE."""
    if path.is_symlink():
        return None
    with path.open("rb") as file:
        magic = file.read(4)
        try:
            if magic == b"\x7fELF":
                return _elf(ELFFile(file))
            if magic == b"\xcf\xfa\xed\xfe":
                return _macho(file)
            if magic[:2] == b"MZ" and path.suffix in (".dll", ".exe", ".pyd", ".so"):
                return _pe(file)
        except (ELFError, struct.error, OverflowError, ValueError) as error:
            raise UnreadableBinaryError(f"{path.name} is a damaged binary: {error}") from error
    return None


def _elf(elf: ELFFile) -> Binary:
    tags = [tag for segment in elf.iter_segments("PT_DYNAMIC") for tag in segment.iter_tags()]
    stacks = list(elf.iter_segments("PT_GNU_STACK"))
    return Binary(
        format="elf",
        machine=_ELF_MACHINES.get(elf["e_machine"], str(elf["e_machine"])),
        needed=tuple(tag.needed for tag in tags if tag["d_tag"] == "DT_NEEDED"),
        rpath=tuple(part for tag in tags if tag["d_tag"] == "DT_RPATH" for part in tag.rpath.split(":")),
        runpath=tuple(part for tag in tags if tag["d_tag"] == "DT_RUNPATH" for part in tag.runpath.split(":")),
        symbol_versions=tuple(
            version.name
            for section in elf.iter_sections("SHT_GNU_verneed")
            for _, versions in section.iter_versions()
            for version in versions
        ),
        # On x86-64, a library that says nothing gets an executable stack too.
        executable_stack=any(stack["p_flags"] & P_FLAGS.PF_X for stack in stacks)
        or bool(tags and not stacks and elf["e_machine"] == "EM_X86_64"),
    )


def _macho(file: BinaryIO) -> Binary:
    cpu, _, _, count, size, _, _ = struct.unpack("<7I", file.read(28))
    commands, offset, floors = file.read(size), 0, []
    for _ in range(min(count, size // 8)):
        kind, length = struct.unpack_from("<2I", commands, offset)
        if kind == _LC_BUILD_VERSION:
            _, minor, major = struct.unpack_from("<BBH", commands, offset + 12)
            floors.append(f"MACOS_{major}.{minor}")
        offset += length
    return Binary(format="mach-o", machine=_MACHO_MACHINES.get(cpu, hex(cpu)), symbol_versions=tuple(floors))


def _pe(file: BinaryIO) -> Binary:
    file.seek(0x3C)
    file.seek(struct.unpack("<I", file.read(4))[0])
    _, machine = struct.unpack("<4sH", file.read(6))
    return Binary(format="pe", machine=_PE_MACHINES.get(machine, hex(machine)))
