"""How the upkeep of a channel grows with its size."""

import io
import json
import tarfile
from collections.abc import Iterator
from pathlib import Path

from conda_package_streaming.create import conda_builder

from ..channels import editing
from . import FEEDSTOCK, Figure, measured

SMALL, LARGE = 500, 5000


def _package(folder: Path, name: str, version: str, build: str, *depends: str) -> Path:
    about = {"name": name, "version": version, "build": build, "build_number": 0, "depends": depends}
    files = {"index.json": about | {"subdir": "linux-64"}, "paths.json": {"paths": []}, "licenses/LICENSE": "none"}
    stem = f"{name}-{version}-{build}"
    (folder / "linux-64").mkdir(parents=True, exist_ok=True)
    with conda_builder(stem, folder / "linux-64") as archive:
        for file, content in files.items():
            member, text = tarfile.TarInfo(f"info/{file}"), json.dumps(content).encode()
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text))
    return folder / "linux-64" / f"{stem}.conda"


def _release(folder: Path, version: str) -> Iterator[Path]:
    """Ten packages with the real names, and no code."""
    yield _package(folder, "jax", version, "0", f"jaxlib =={version}")
    yield _package(folder, "jax-cuda12-pjrt", version, "0", "__cuda >=12")
    for minor in (12, 13):
        tag, pin = f"py3{minor}_0", f"=={version} py3{minor}_0"
        yield _package(folder, "jaxlib-core", version, tag, f"python 3.{minor}.*")
        yield _package(folder, "jax-cuda12-plugin", version, tag, f"jax-cuda12-pjrt =={version}")
        yield _package(folder, "jaxlib", version, f"cpu_{tag}", f"jaxlib-core {pin}")
        yield _package(folder, "jaxlib", version, f"cuda129_{tag}", f"jaxlib-core {pin}", f"jax-cuda12-plugin {pin}")


def _seconds(scratch: Path, size: int) -> dict[str, float]:
    channel, new = scratch / "channel", scratch / "new"
    scratch.mkdir()
    with editing.opened(channel) as editor:
        made = (path for number in range(size // 10) for path in _release(scratch / "old", f"1.{number}"))
        editor.add({f"linux-64/{path.name}": path for path in made})
    list(_release(new, "2.0"))
    commands: dict[str, list[str | Path]] = {
        "publish": [channel, "--from", new],
        "channel list": [channel],
        "channel remove": [channel, "2.0"],
    }
    rounds = [
        {name: measured([*FEEDSTOCK, *name.split(), *words], scratch / "log")[0] for name, words in commands.items()}
        for _ in range(3)
    ]
    return {name: min(one[name] for one in rounds) for name in commands}


def scaling(scratch: Path) -> Iterator[Figure]:
    small, large = (_seconds(scratch / str(size), size) for size in (SMALL, LARGE))
    for name in small:
        yield Figure(f"`{name}` at {LARGE} packages / at {SMALL}", large[name], small[name], "s", "≤ 10")
