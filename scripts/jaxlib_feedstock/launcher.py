"""What scripts/feedstock does before the tool's dependencies exist. Only the standard library is available."""

import os
import sys
import tomllib
from pathlib import Path

from jaxlib_recipe.errors import guarded
from jaxlib_recipe.files import cache_dir, digest, remove

from . import ROOT, caching
from .toolenvs import shared


def _environment(*, dev: bool) -> Path:
    """The interpreter of a virtual environment with pyproject.toml's dependencies."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8-sig"))["project"]
    wanted = project["dependencies"] + (project["optional-dependencies"]["dev"] if dev else [])
    home = caching.folder("launcher").resolve() / digest(*wanted, sys.version, sys.base_prefix)
    link = home / ("dev" if dev else "run")
    venv = home / Path(link.read_text(encoding="utf-8") if link.exists() else "none/bin/python").parts[-3]
    if not shared.is_whole(venv):
        caching.check_writable("launcher")
        remove(venv)
        _create(link, wanted)
    return Path(link.read_text(encoding="utf-8"))


def _create(link: Path, wanted: list[str]) -> None:
    """Build in a fresh folder and name it only when done: an interrupted or parallel start harms nothing."""
    import shutil
    import tempfile
    from importlib import metadata

    from jaxlib_recipe.files import write_text
    from jaxlib_recipe.process import run

    print(f"setting up the tool's Python packages in {link.parent} (once)", file=sys.stderr, flush=True)
    link.parent.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix="venv-", dir=link.parent))
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    # pip's settings may send every install to another place.
    elsewhere = ["--no-user", f"--prefix={folder}", "--target=", f"--root={folder.anchor}"]
    # Giving the new environment a pip first takes seconds. From version 23 on, the caller's can install into it.
    borrowed = any(int(one.version.partition(".")[0]) >= 23 for one in metadata.distributions(name="pip"))
    pip = [sys.executable, "-P", "-m", "pip", f"--python={python}"] if borrowed else [str(python), "-I", "-m", "pip"]
    try:
        run(
            [sys.executable, "-m", "venv", *(["--without-pip"] if borrowed else []), folder],
            failure="Cannot create a virtual environment. Install Python's venv module (Debian: python3-venv).",
        )
        run(
            [*pip, "install", "--quiet", "--no-compile", "--ignore-installed", *elsewhere, *wanted],
            failure="Cannot install the tool's Python packages. Check the network and your pip settings.",
        )
    except BaseException:
        shutil.rmtree(folder)
        raise
    shared.seal(folder)
    write_text(link, str(python))


def _launch() -> int:
    python = _environment(dev=sys.argv[1:2] == ["test"])
    bytecode = str(cache_dir() / "bytecode")  # from recipe/, conda-build would copy it into every package
    if sys.argv[1:2] in (["list"], ["--help"]):  # starting a second interpreter would take as long as these do
        venv = python.parent.parent
        sys.path[1:1] = map(str, [*venv.glob("lib/*/site-packages"), *venv.glob("Lib/site-packages")])
        sys.pycache_prefix, sys.dont_write_bytecode = bytecode, False
        from . import cli

        return cli.main()
    # -I keeps the caller's folder and PYTHONPATH out.
    start = "import sys; sys.path.insert(0, sys.argv.pop(1)); from jaxlib_feedstock.cli import main; sys.exit(main())"
    options = ["-I", "-X", f"pycache_prefix={bytecode}"]
    command = [str(python), *options, "-c", start, str(ROOT / "scripts"), *sys.argv[1:]]
    os.environ["JAXLIB_FEEDSTOCK_CALLER"] = sys.executable
    if os.name == "posix":
        os.execv(python, command)
    import subprocess

    return subprocess.call(command)


def main() -> int:
    return guarded(_launch)
