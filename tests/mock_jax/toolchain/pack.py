"""pack.py WHEEL FILE=PLACE..."""

import sys
import zipfile
from pathlib import Path

wheel = Path(sys.argv[1])
name, version, tag = wheel.stem.split("-", 2)
files = {}
for source, place in (argument.split("=") for argument in sys.argv[2:]):
    files[place if place.endswith(".so") else f"{place}/{Path(source).name}"] = Path(source).read_bytes()
files[f"{Path(next(iter(files))).parent}/__init__.py"] = b""
info = f"{name}-{version}.dist-info"
files[f"{info}/METADATA"] = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\nSummary: A mock\n"
files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n"
files[f"{info}/licenses/LICENSE.txt"] = "A mock licence.\n"
files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{info}/RECORD"])
with zipfile.ZipFile(wheel, "w") as archive:
    for path, content in files.items():
        archive.writestr(zipfile.ZipInfo(path), content)
