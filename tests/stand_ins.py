"""Conda packages made from PyPI's wheels, for what a mirror of conda-forge lacks on another platform."""

import sys
import zipfile

from packaging.utils import parse_wheel_filename

import support
from jaxlib_feedstock.channels import editing
from jaxlib_feedstock.toolenvs import conda_forge
from tiny_packages import packed, unpacked

WHEEL_TAGS = {"linux-aarch64": ["manylinux_2_28_aarch64", "manylinux2014_aarch64"], "win-64": ["win_amd64"]}


def can_be_had(platform, python, *specs):
    try:
        return bool(conda_forge.solve([f"python {python}.*", *specs], conda_forge.Machine(platform)))
    except conda_forge.UnsolvableError:
        return False


def _stand_in(folder, platform, python, name):
    target = [*(f"--platform={tag}" for tag in WHEEL_TAGS[platform]), f"--python-version={python}"]
    pip = (sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:")
    support.run(*pip, *target, "--dest", folder / name, name.removeprefix("python-"))
    (wheel,) = (folder / name).glob("*.whl")
    site = "Lib/site-packages" if platform == "win-64" else f"lib/python{python}/site-packages"
    with zipfile.ZipFile(wheel) as archive:
        files = {f"{site}/{one}": archive.read(one) for one in archive.namelist() if not one.endswith("/")}
    runtime = ["libstdcxx", "libgcc", "libzlib"] if platform.startswith("linux") else []
    about = {"name": name, "version": str(parse_wheel_filename(wheel.name)[1]), "subdir": platform}
    build = f"stand_in_py{python.replace('.', '')}"
    root = unpacked(folder / name / "root", **about, build=build, depends=[f"python {python}.*", *runtime], files=files)
    return packed(root, folder / name)


def channel(folder, platform, python, specs):
    """With a stand-in for each of `specs` that conda-forge cannot meet."""
    lacking = [spec.split()[0] for spec in specs if not can_be_had(platform, python, spec)]
    packages = [_stand_in(folder, platform, python, name) for name in lacking]
    print(f"stand-ins for {platform}, Python {python}: {', '.join(lacking)}")
    with editing.opened(folder / "channel") as editor:
        editor.add({f"{platform}/{path.name}": path for path in packages})
    return folder / "channel"
