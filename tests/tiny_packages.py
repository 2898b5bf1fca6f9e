"""Tiny conda packages, sound unless a test breaks them."""

import io
import json
import tarfile
import tempfile
import zipfile
from pathlib import Path

import zstandard

from jaxlib_recipe.files import files_under, sha256

SYSTEM = ["__glibc >=2.39,<3.0.a0"]
BUILDS = {"cpu": ("cpu", 1000), "cuda12": ("cuda129", 2000), "cuda13": ("cuda131", 3000), "rocm7": ("rocm7", 1)}


def unpacked(
    root, *, name="jaxlib-core", version="1.0", build="py312_0", subdir="linux-64", depends=SYSTEM, files=None
):
    index = {"name": name, "version": version, "build": build, "subdir": subdir, "depends": depends}
    index["build_number"] = int(build.rpartition("_")[2]) if name == "jaxlib" and "_h" in build else 0
    index |= {"constrains": ["__cuda_arch >=7.5"]} if name == "jax-cuda13-pjrt" else {}
    index |= {"platform": "linux", "arch": "x86_64"} if subdir == "linux-64" else {}
    for path, content in {"info/licenses/LICENSE": "a licence", **(files or {})}.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content if isinstance(content, bytes) else content.encode())
    paths = [
        {"_path": str(path.relative_to(root)), "path_type": "hardlink", "sha256": sha256(path)}
        for path in files_under(root)
        if not path.is_relative_to(root / "info")
    ]
    (root / "info/index.json").write_text(json.dumps(index))
    (root / "info/paths.json").write_text(json.dumps({"paths": paths, "paths_version": 1}))
    return root


def packed(root, folder):
    """`root` as SUBDIR/NAME-VERSION-BUILD.conda under `folder`."""
    index = json.loads((root / "info/index.json").read_bytes())
    stem = f"{index['name']}-{index['version']}-{index['build']}"
    target = folder / index["subdir"] / f"{stem}.conda"
    target.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(target, "w") as archive:
        archive.writestr("metadata.json", '{"conda_pkg_format_version": 2}')
        for part in ("pkg", "info"):
            content = io.BytesIO()
            with tarfile.open(fileobj=content, mode="w") as tar:
                for path in files_under(root):
                    if path.is_relative_to(root / "info") == (part == "info"):
                        tar.add(path, path.relative_to(root))
            archive.writestr(f"{part}-{stem}.tar.zst", zstandard.compress(content.getvalue()))
    return target


def release(folder, version, backends=("cpu", "cuda12"), *, python="3.12", content=""):
    """A JAX release in miniature: the real names and pins, and no code."""
    tag, parts = f"py{python.replace('.', '')}", {}
    parts["jax", "py_0", "noarch"] = [f"jaxlib =={version}"]
    parts["jaxlib-core", f"{tag}_0", "linux-64"] = [f"python {python}.*"]
    for backend in backends:
        label, number = BUILDS[backend]
        needs = [f"jaxlib-core =={version} {tag}_0", "jaxlib-doctor"]
        if backend != "cpu":
            parts[f"jax-{backend}-pjrt", "0", "linux-64"] = [f"__cuda >={backend[4:]}"] if "cuda" in backend else []
            parts[f"jax-{backend}-plugin", f"{tag}_0", "linux-64"] = [f"jax-{backend}-pjrt =={version}"]
            needs.append(f"jax-{backend}-plugin =={version} {tag}_0")
        parts["jaxlib", f"{label}_{tag}_wheel_h0000000_{number}", "linux-64"] = needs
        selects = backend.removesuffix("7")
        parts[f"jaxlib-{selects}", "0", "noarch"] = [f"jaxlib =={version} {selects}*"]
    with tempfile.TemporaryDirectory() as roots:
        packed(unpacked(Path(roots), name="jaxlib-doctor", build="0", subdir="noarch", depends=[]), folder)
        for (name, build, subdir), depends in parts.items():
            about = {"name": name, "version": version, "build": build, "subdir": subdir, "depends": depends}
            root = unpacked(Path(roots, name + build), **about, files={f"share/{name}": content})
            packed(root, folder)
    return folder
