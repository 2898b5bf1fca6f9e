"""Tiny conda packages, sound unless a test breaks them."""

import io
import json
import tarfile
import zipfile

import zstandard

from jaxlib_recipe.files import files_under, sha256

SYSTEM = ["__glibc >=2.39,<3.0.a0"]


def unpacked(
    root, *, name="jaxlib-core", version="1.0", build="py312_0", subdir="linux-64", depends=SYSTEM, files=None
):
    index = {"name": name, "version": version, "build": build, "build_number": 0, "subdir": subdir, "depends": depends}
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
