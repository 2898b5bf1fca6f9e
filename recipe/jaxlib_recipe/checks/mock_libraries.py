"""Mocks of a vendor's own libraries: the right sonames, symbols and symbol versions, and every function fails."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from elftools.elf.elffile import ELFFile

from ..process import run
from ..vendors.base import Backend

FAILURE = 100  # to HIP, this means that there is no device


def _imports(users: Sequence[Path], backend: Backend) -> dict[str, dict[str, set[str]]]:
    """Soname, then symbol version (empty for none): the symbols that `users` take from it."""
    wanted: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for path in users:
        with path.open("rb") as file:
            elf = ELFFile(file)
            needed = [tag.needed for tag in elf.get_section_by_name(".dynamic").iter_tags("DT_NEEDED")]
            external = [soname for soname in needed if backend.is_external(soname)]
            versions = {
                version["vna_other"]: (library.name, version.name)
                for library, names in elf.get_section_by_name(".gnu.version_r").iter_versions()
                for version in names
            }
            table = elf.get_section_by_name(".gnu.version")
            unversioned = set()
            for number, symbol in enumerate(elf.get_section_by_name(".dynsym").iter_symbols()):
                if symbol["st_shndx"] != "SHN_UNDEF" or symbol["st_info"]["bind"] != "STB_GLOBAL":
                    continue
                soname, version = versions.get(table.get_symbol(number)["ndx"], ("", ""))
                if soname in external:
                    wanted[soname][version].add(symbol.name)
                elif not soname and not symbol.name.lstrip("_").startswith("Py"):
                    unversioned.add(symbol.name)
            for soname in external:  # nothing says which library has an unversioned symbol, so each one does
                wanted[soname][""] |= unversioned
    return wanted


def write_libraries(prefix: Path, backend: Backend, folder: Path) -> None:
    """All that the backend's packages in `prefix` take from the vendor's installation."""
    plugin = prefix.glob(f"lib/python3.??*/site-packages/{backend.plugin_module}/*.so")
    users = [*(prefix / "lib" / backend.pjrt).glob("*.so"), *plugin]
    compiler = next((prefix / "bin").glob("*-linux-gnu-gcc"), Path("gcc"))
    folder.mkdir(parents=True, exist_ok=True)
    source, script = folder / "mock.c", folder / "mock.map"
    for soname, by_version in _imports(users, backend).items():
        names = sorted(set().union(*by_version.values()))
        source.write_text("".join(f"long {name}(void) {{ return {FAILURE}; }}\n" for name in names))
        nodes = [f"{version} {{ {'; '.join(symbols)}; }};\n" for version, symbols in by_version.items() if version]
        script.write_text("".join(nodes) or "{ global: *; };")
        flags = ["-shared", "-fPIC", "-nostdlib", "-w", f"-Wl,-soname,{soname}", f"-Wl,--version-script={script}"]
        run([compiler, *flags, source, "-o", folder / soname], failure=f"Cannot build the mock {soname}.")
