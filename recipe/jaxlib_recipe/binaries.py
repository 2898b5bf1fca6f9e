"""Reading what a native binary is and what it asks of the loader. Nothing here modifies a file."""

import struct
from dataclasses import dataclass
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.constants import P_FLAGS
from elftools.elf.elffile import ELFFile

_ELF_MACHINES = {"EM_X86_64": "x86_64", "EM_AARCH64": "aarch64"}
_MACHO_MACHINES = {0x01000007: "x86_64", 0x0100000C: "arm64"}
_PE_MACHINES = {0x8664: "x86_64", 0xAA64: "arm64"}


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


def read(path: Path, only: str = "") -> Binary | None:
    """None for a symlink, or for a file that is not ELF, Mach-O or PE, or not of the format `only`."""
    if path.is_symlink():
        return None
    with path.open("rb") as file:
        magic = file.read(4)
        try:
            if magic == b"\x7fELF" and only in ("", "elf"):
                return _elf(ELFFile(file))
            if magic == b"\xcf\xfa\xed\xfe" and only in ("", "mach-o"):
                return _macho(path)
            if magic[:2] == b"MZ" and path.suffix in (".dll", ".exe", ".pyd", ".so") and only in ("", "pe"):
                return _pe(path)
        except (ELFError, struct.error, OverflowError, TypeError, ValueError) as error:
            raise UnreadableBinaryError(f"{path.name} is a damaged binary: {error}") from error
    return None


def section(path: Path, name: str) -> bytes:
    """Of an ELF file; nothing if it has none of that name."""
    with path.open("rb") as file:
        found = ELFFile(file).get_section_by_name(name)
        return bytes(found.data()) if found else b""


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


def _macho(path: Path) -> Binary:
    from macholib import mach_o
    from macholib.MachO import MachO

    try:
        (image,) = MachO(str(path), allow_unknown_load_commands=True).headers
    except OSError as error:  # its word for an offset past the end
        raise ValueError(error) from error

    def texts(*kinds: int) -> tuple[str, ...]:
        return tuple(data.split(b"\0")[0].decode() for load, _, data in image.commands if load.cmd in kinds)

    floors = [command.minos for load, command, _ in image.commands if load.cmd == mach_o.LC_BUILD_VERSION]
    return Binary(
        format="mach-o",
        machine=_MACHO_MACHINES.get(image.header.cputype, hex(image.header.cputype)),
        needed=texts(mach_o.LC_LOAD_DYLIB, mach_o.LC_REEXPORT_DYLIB, mach_o.LC_LOAD_UPWARD_DYLIB),
        rpath=texts(mach_o.LC_RPATH),
        symbol_versions=tuple(f"MACOS_{floor >> 16}.{floor >> 8 & 0xFF}" for floor in floors),
    )


def _pe(path: Path) -> Binary:
    import pefile

    tables = [pefile.DIRECTORY_ENTRY[f"IMAGE_DIRECTORY_ENTRY_{name}"] for name in ("IMPORT", "DELAY_IMPORT")]
    try:
        with pefile.PE(str(path), fast_load=True) as image:
            image.parse_data_directories(tables, import_dllnames_only=True)
            imports = [
                *getattr(image, "DIRECTORY_ENTRY_IMPORT", ()),
                *getattr(image, "DIRECTORY_ENTRY_DELAY_IMPORT", ()),
            ]
            machine, needed = image.FILE_HEADER.Machine, tuple(entry.dll.decode().lower() for entry in imports)
    except pefile.PEFormatError as error:
        raise ValueError(error) from error
    return Binary(format="pe", machine=_PE_MACHINES.get(machine, hex(machine)), needed=needed)
