"""What goes into each package, from either origin."""

import json
import os
import shutil
import zipfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from string import Template

from jaxlib_doctor.facts import CoreFacts, PjrtFacts, PluginFacts, write_facts

from .. import RECIPE
from ..backends import catalog
from ..files import copy_sources, write_text
from ..process import progress
from ..vendors.base import Backend
from . import sitepackages
from .handover import Handover
from .relink import relink

TEMPLATES = Path(__file__).parent / "templates"


@dataclass(frozen=True, kw_only=True)
class Job:
    name: str
    version: str
    prefix: Path
    python: str
    backend: Backend
    handover: Handover

    @property
    def site(self) -> Path:
        return sitepackages.site_packages(self.prefix, self.handover.platform, self.python)

    @property
    def pjrt_folder(self) -> Path:
        return self.prefix / "lib" / self.backend.pjrt

    def fill(self, template: str, target: Path, **values: str) -> None:
        text = Template((TEMPLATES / template).read_text(encoding="utf-8"))
        write_text(target, text.safe_substitute(NAME=self.name, VERSION=self.version, **values))


def _core(job: Job) -> None:
    dist_info = sitepackages.install(job.handover.wheel("jaxlib", job.python), job.site)
    files = sitepackages.recorded(dist_info)
    with ThreadPoolExecutor() as pool:
        bytecode = pool.submit(sitepackages.write_bytecode, job.site / "jaxlib", job.prefix)
        relink(files, job.prefix, None, strip=job.handover.strip)
        sitepackages.rewrite_record(dist_info, files)
        bytecode.result()
    write_facts(job.prefix, job.name, CoreFacts(cpu_baseline=job.handover.cpu_baseline))


def _pjrt(job: Job) -> None:
    backend = job.backend
    library = job.pjrt_folder / backend.library
    job.pjrt_folder.mkdir(parents=True)
    with zipfile.ZipFile(job.handover.wheel(backend.pjrt)) as wheel:
        source = wheel.open(f"jax_plugins/xla_{backend.name}/{library.name}")
        with source, library.open("wb") as target:
            shutil.copyfileobj(source, target, 1 << 20)
    library.chmod(0o755)
    external = relink([library], job.prefix, backend, strip=job.handover.strip)
    job.fill("pjrt.pc", job.prefix / "lib" / "pkgconfig" / f"{job.name}.pc", LIBRARY=library.name)
    targets = tuple(job.handover.targets or backend.targets_in(library))
    facts = PjrtFacts(targets=targets, built_against=job.handover.built_against, external=tuple(sorted(external)))
    write_facts(job.prefix, job.name, facts)


def _plugin(job: Job) -> None:
    backend = job.backend
    dist_info = sitepackages.install(job.handover.wheel(backend.plugin, job.python), job.site)
    files = sitepackages.recorded(dist_info)
    external = relink(files, job.prefix, backend, strip=job.handover.strip)

    package = job.site / backend.plugin_module
    sitepackages.rewrite_record(dist_info, [*files, *_add_hook(backend, package)])
    sitepackages.write_bytecode(package, job.prefix)
    if backend.pjrt:
        _register_pjrt(job)
    write_facts(job.prefix, job.name, PluginFacts(external=tuple(sorted(external)), backend=backend.facts()))


def _add_hook(backend: Backend, package: Path) -> list[Path]:
    if not backend.hook:
        return []
    hook, settings, facts = package / "_conda.py", package / "_conda.json", backend.facts()
    shutil.copyfile(backend.hook, hook)
    write_text(
        settings, json.dumps({"backend": facts.name, "sonames": facts.sonames, "folders": facts.library_folders})
    )
    with (package / "__init__.py").open("a", encoding="utf-8") as init:
        init.write(f"from ._conda import prepare_{backend.vendor} as _prepare\n\n_prepare()\n")
    return [hook, settings]


def _register_pjrt(job: Job) -> None:
    """Install the Python half of the PJRT wheel. The library itself is in the package that needs no Python."""
    backend = job.backend
    dist_info = sitepackages.install(job.handover.wheel(backend.pjrt), job.site, libraries=False)
    (dist_info / "RECORD").unlink()  # conda takes a package's second RECORD for pip's work
    # Upstream looks for the library beside the resolved path of this file. Linking the library itself would
    # not do: the loader takes $ORIGIN from the link.
    init = job.site / "jax_plugins" / f"xla_{backend.name}" / "__init__.py"
    if backend.hook:
        with init.open("a", encoding="utf-8") as file:
            file.write(f"\nfrom {backend.plugin_module}._conda import adapt as _adapt\n\n_adapt(globals())\n")
    job.pjrt_folder.mkdir(parents=True)
    real = init.rename(job.pjrt_folder / "register.py")
    init.symlink_to(os.path.relpath(real, init.parent))
    sitepackages.write_bytecode(init.parent, job.prefix)


def _dev(job: Job) -> None:
    root = job.prefix / "Library" if job.handover.platform.startswith("win") else job.prefix
    with zipfile.ZipFile(job.handover.wheel("jaxlib")) as wheel:
        for member in wheel.infolist():
            if member.filename.startswith("jaxlib/include/"):
                member.filename = member.filename.removeprefix("jaxlib/")
                wheel.extract(member, root)
    job.fill("jaxlib.pc", root / "lib" / "pkgconfig" / "jaxlib.pc")
    for name in ("jaxlibConfig.cmake", "jaxlibConfigVersion.cmake"):
        job.fill(name, root / "lib" / "cmake" / "jaxlib" / name)


def _jax(job: Job) -> None:
    sitepackages.install(job.handover.wheel("jax"), job.prefix / "site-packages")


def _doctor(job: Job) -> None:
    copy_sources(RECIPE / "jaxlib_doctor", job.prefix / "site-packages" / "jaxlib_doctor")


# By each output's JAXLIB_PART in meta.yaml.
PARTS: dict[str, Callable[[Job], None]] = {
    "core": _core,
    "pjrt": _pjrt,
    "plugin": _plugin,
    "dev": _dev,
    "jax": _jax,
    "doctor": _doctor,
}


def main() -> None:
    handover = Handover.load(Path(os.environ["SRC_DIR"]))
    job = Job(
        name=os.environ["PKG_NAME"],
        version=os.environ["PKG_VERSION"],
        prefix=Path(os.environ["PREFIX"]),
        python=os.environ.get("JAXLIB_PYTHON", ""),
        backend=catalog().backends[handover.backend],
        handover=handover,
    )
    progress(f"packaging {job.name} {job.version}" + (f" for Python {job.python}" if job.python else ""))
    PARTS[os.environ["JAXLIB_PART"]](job)
