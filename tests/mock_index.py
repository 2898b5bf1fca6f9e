"""A mock package index on loopback, with tiny wheels and faults on demand."""

import time
import zipfile
from collections import defaultdict

from current import LOCK, PYTHON
from jaxlib_feedstock.benchmark import DOWNLOADS, cache_with_only_downloads
from jaxlib_recipe import fetch
from jaxlib_recipe.files import sha256
from support import QuietHandler

PYTHONS = ("312", "313", "314")
GPU_NEEDS = ('nvidia-cublas>=13; extra == "with-cuda"', 'nvidia-cudnn-cu13<10,>=9.12; extra == "with-cuda"')


class MockIndex:
    def __init__(self, folder):
        self.folder, self.links = folder, defaultdict(dict)
        self.faults = []  # each is (part of a path, what to do), and strikes once
        self.requests = []
        folder.mkdir()

    def wheel(self, project, version, tag, needs=(), files=None):
        name = project.replace("-", "_")
        path = self.folder / f"{name}-{version}-{tag}.whl"
        lines = [
            "Metadata-Version: 2.1",
            f"Name: {project}",
            f"Version: {version}",
            "Requires-Python: >=3.12",
            *(f"Requires-Dist: {need}" for need in needs),
        ]
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr(f"{name}-{version}.dist-info/METADATA", "\n".join(lines) + "\n")
            archive.writestr(
                f"{name}-{version}.dist-info/WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n"
            )
            archive.writestr(f"{name}-{version}.dist-info/RECORD", "")
            for member, content in (files or {}).items():
                archive.writestr(member, content)
        self.link(project, path.name, sha256(path))

    def link(self, project, file, digest, attributes=""):
        self.links[project][file] = f'<a href="/{file}#sha256={digest}" {attributes}>{file}</a>'
        page = self.folder / "simple" / project / "index.html"
        page.parent.mkdir(parents=True, exist_ok=True)
        page.write_text("\n".join(self.links[project].values()))

    def release(self, version, *, needs=("numpy>=2.3",), pythons=PYTHONS, gpu_version=None, gpu_needs=GPU_NEEDS):
        self.wheel("jax", version, "py3-none-any", [f"jaxlib=={version}", *needs])
        for python in pythons:
            tag = f"cp{python}-cp{python}-manylinux_2_28_x86_64"
            self.wheel("jaxlib", version, tag, needs)
            if gpu_needs:
                self.wheel("jax-cuda13-plugin", gpu_version or version, tag, gpu_needs)
        if gpu_needs:
            self.wheel("jax-cuda13-pjrt", gpu_version or version, "py3-none-manylinux_2_28_x86_64")

    def handler(index):
        class Handler(QuietHandler):
            def do_GET(self):
                index.requests.append(self.path)
                fault = next((fault for fault in index.faults if fault[0] in self.path), None)
                if not fault:
                    return super().do_GET()
                index.faults.remove(fault)
                if fault[1] == "stall":
                    return time.sleep(2)
                if fault[1] == "cut":
                    self.send_response(200)
                    self.send_header("Content-Length", "99999")
                    self.end_headers()
                    return self.wfile.write(b"PK")
                return self.send_error(fault[1])

        return Handler


def with_real_jax(folder):
    """An index with the locked jax and jaxlib, and a cache that has them and keeps mock wheels to itself."""
    index = MockIndex(folder / "index")
    cache = cache_with_only_downloads(folder / "cache", set(DOWNLOADS) - {"wheels"})
    (cache / "wheels").mkdir()
    for name in ("jax", "jaxlib"):
        wheel = LOCK.wheel(name, "linux-64", PYTHON)
        (cache / "wheels" / fetch.fetch(wheel).parent.name).symlink_to(fetch.cache_path(wheel).parent)
        (index.folder / wheel.file).symlink_to(fetch.cache_path(wheel))
        index.link(name, wheel.file, wheel.sha256)
    return index, cache
