"""What goes into each package, from either origin."""

import json
import os
import shutil
import zipfile
from dataclasses import asdict, dataclass
from pathlib import Path
from string import Template

from . import RECIPE, rows, sitepackages
from .backends import catalog
from .files import write_text
from .handover import Handover
from .relink import relink

TEMPLATES = Path(__file__).parent / "templates"


@dataclass(frozen=True, kw_only=True)
class Job:
    name: str
    version: str
    prefix: Path
    python: str
    row: rows.Row
    handover: Handover

    @property
    def site(self) -> Path:
        return sitepackages.site_packages(self.prefix, self.row.platform, self.python)

    @property
    def pjrt_folder(self) -> Path:
        return self.prefix / "lib" / self.row.backend.pjrt

    def describe(self, **facts: object) -> None:
        """Leave what the doctor and the audit cannot read from the binaries."""
        write_text(self.prefix / "share" / self.name / "build.json", json.dumps(facts, indent=1) + "\n")

    def fill(self, template: str, target: Path, **values: str) -> None:
        text = Template((TEMPLATES / template).read_text(encoding="utf-8"))
        write_text(target, text.safe_substitute(NAME=self.name, VERSION=self.version, **values))


def _core(job: Job) -> None:
    dist_info = sitepackages.install(job.handover.wheel("jaxlib", job.python), job.site)
    files = sitepackages.recorded(dist_info)
    relink(files, job.prefix, None, strip=job.handover.strip)
    sitepackages.rewrite_record(dist_info, files)
    sitepackages.write_bytecode(job.site / "jaxlib", job.prefix)
    job.describe(cpu_baseline=job.handover.cpu_baseline)


def _pjrt(job: Job) -> None:
    backend = job.row.backend
    library = job.pjrt_folder / f"xla_{backend.vendor}_plugin.so"
    job.pjrt_folder.mkdir(parents=True)
    with zipfile.ZipFile(job.handover.wheel(backend.pjrt)) as wheel:
        source = wheel.open(f"jax_plugins/xla_{backend.name}/{library.name}")
        with source, library.open("wb") as target:
            shutil.copyfileobj(source, target, 1 << 20)
    library.chmod(0o755)
    external = relink([library], job.prefix, backend, strip=job.handover.strip)
    job.fill("pjrt.pc", job.prefix / "lib" / "pkgconfig" / f"{job.name}.pc", LIBRARY=library.name)
    job.describe(targets=job.handover.targets, built_against=job.handover.built_against, external=sorted(external))


def _plugin(job: Job) -> None:
    backend = job.row.backend
    dist_info = sitepackages.install(job.handover.wheel(backend.plugin, job.python), job.site)
    files = sitepackages.recorded(dist_info)
    external = relink(files, job.prefix, backend, strip=job.handover.strip)

    package = job.site / backend.plugin.replace("-", "_")
    hook, settings = package / "_conda.py", package / "_conda.json"
    shutil.copyfile(Path(__file__).with_name("plugin_hook.py"), hook)
    write_text(
        settings, json.dumps({"backend": backend.name, "sonames": backend.sonames, "folders": backend.library_folders})
    )
    with (package / "__init__.py").open("a", encoding="utf-8") as init:
        init.write(f"from ._conda import prepare_{backend.vendor} as _prepare\n\n_prepare()\n")
    sitepackages.rewrite_record(dist_info, [*files, hook, settings])
    sitepackages.write_bytecode(package, job.prefix)
    _register_pjrt(job)
    job.describe(external=sorted(external))


def _register_pjrt(job: Job) -> None:
    """Install the Python half of the PJRT wheel. The library itself is in the package that needs no Python."""
    backend = job.row.backend
    dist_info = sitepackages.install(job.handover.wheel(backend.pjrt), job.site, libraries=False)
    (dist_info / "RECORD").unlink()  # conda takes a package's second RECORD for pip's work
    # Upstream looks for the library beside the resolved path of this file. Linking the library itself would
    # not do: the loader takes $ORIGIN from the link.
    init = job.site / "jax_plugins" / f"xla_{backend.name}" / "__init__.py"
    job.pjrt_folder.mkdir(parents=True)
    real = init.rename(job.pjrt_folder / "register.py")
    init.symlink_to(os.path.relpath(real, init.parent))
    sitepackages.write_bytecode(init.parent, job.prefix)


def _dev(job: Job) -> None:
    root = job.prefix / "Library" if job.row.platform.startswith("win") else job.prefix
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
    target = job.prefix / "site-packages" / "jaxlib_doctor"
    shutil.copytree(RECIPE / "jaxlib_doctor", target, ignore=shutil.ignore_patterns("__pycache__"))
    write_text(target / "backends.json", json.dumps({name: asdict(row) for name, row in catalog().backends.items()}))


def main() -> None:
    handover = Handover.load(Path(os.environ["SRC_DIR"]))
    job = Job(
        name=os.environ["PKG_NAME"],
        version=os.environ["PKG_VERSION"],
        prefix=Path(os.environ["PREFIX"]),
        python=os.environ.get("JAXLIB_PYTHON", ""),
        row=rows.parse(handover.row),
        handover=handover,
    )
    steps = {"core": _core, "pjrt": _pjrt, "plugin": _plugin, "dev": _dev, "jax": _jax, "doctor": _doctor}
    steps[job.name.rpartition("-")[2]](job)
