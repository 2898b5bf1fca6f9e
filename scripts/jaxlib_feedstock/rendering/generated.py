"""The generated files. They are made in a scratch copy, so a failure or --check leaves the checkout as it was."""

import re
import shutil
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from jaxlib_recipe import process, resolved, yamlfile
from jaxlib_recipe.backends import catalog
from jaxlib_recipe.errors import UsageError
from jaxlib_recipe.files import copy_sources, replacing, source_files
from jaxlib_recipe.locks import Lock
from jaxlib_recipe.rows import Row, matrix

from .. import IN_CHECKOUT, ROOT
from ..toolenvs import tools
from . import pinning, variants

Changes = Mapping[str, bytes | None]  # path from the root: new content, or None to delete

_GENERATED_FOLDERS = (".ci_support", ".scripts", "recipe/resolved")
_MATRIX = re.compile(r"(?<=<!-- matrix -->\n).*(?=<!-- /matrix -->)", re.DOTALL)


def require_checkout(command: str) -> None:
    if not IN_CHECKOUT:
        raise UsageError(
            f"`{command}` works on the feedstock's own files. Run `scripts/feedstock {command}` in a clone."
        )


def readme_matrix(rows: Sequence[Row]) -> str:
    def cell(platform: str, origin: str) -> str:
        by_release: dict[str, dict[str, None]] = {}
        for row in rows:
            if (row.platform, row.origin) == (platform, origin):
                key = f"{row.lock.version} (Python {', '.join(row.pythons)})"
                by_release.setdefault(key, {})[row.backend.name + (f" with cuDNN {row.cudnn}" if row.cudnn else "")] = (
                    None
                )
        return "<br>".join(f"**{release}**: {', '.join(names)}" for release, names in by_release.items())

    lines = ["| Platform | From wheels | From source |", "|---|---|---|"]
    lines += [f"| {name} | {cell(name, 'wheel')} | {cell(name, 'source')} |" for name in catalog().platforms]
    return "\n".join(lines) + "\n"


def _for_the_workflow() -> str:
    backends = catalog().backends.values()
    lists = {
        "on_request": [one.name for one in backends if one.on_request],
        "by_name": [one.name for one in backends if not one.in_all],
        "not_open": [one.name for one in backends if one.terms],
    }
    lines = (f"{{%- set {key} = {names!r} %}}\n" for key, names in lists.items())
    return "".join(["{#- Written by `scripts/feedstock rerender`. #}\n", *lines])


def resolved_files(locks: Mapping[str, Lock]) -> dict[str, bytes]:
    return {resolved.path_of(v).relative_to(ROOT).as_posix(): resolved.text(lock).encode() for v, lock in locks.items()}


def changes(locks: Mapping[str, Lock], pending: Mapping[str, bytes] | None = None) -> Changes:
    """What differs from the checkout once `pending` is written and everything is regenerated."""
    rows, files = matrix(locks.values()), {**(pending or {}), **resolved_files(locks)}
    yamlfile.load(ROOT / "conda-forge.yml")
    smithy = tools.ensure("conda-build", tools.BUILD)
    print("rerendering with conda-smithy", file=sys.stderr, flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "jaxlib-feedstock")
        copy_sources(ROOT / "recipe", copy / "recipe")
        shutil.rmtree(copy / "recipe/resolved", ignore_errors=True)
        (copy / "recipe/resolved").mkdir()
        copy_sources(ROOT / "templates", copy / "templates")
        shutil.copyfile(ROOT / "conda-forge.yml", copy / "conda-forge.yml")
        readme = _MATRIX.sub(lambda _: readme_matrix(rows), (ROOT / "README.md").read_text(encoding="utf-8"))
        ours = {"README.md": readme, "recipe/conda_build_config.yaml": variants.conda_build_config(rows)}
        ours["templates/backends.jinja"] = _for_the_workflow()
        for name, content in {**{name: text.encode() for name, text in ours.items()}, **files}.items():
            (copy / name).parent.mkdir(exist_ok=True)
            (copy / name).write_bytes(content)
        process.run(["git", "init", "--quiet"], cwd=copy, failure="conda-smithy needs git. Install it.")
        worker = [smithy.program("python"), str(tools.WORKERS / "smithy_worker.py")]
        texts = [
            (ROOT / "recipe/meta.yaml").read_text(encoding="utf-8"),
            *map(bytes.decode, resolved_files(locks).values()),
        ]
        whole = (smithy.prefix / "conda_build_config.yaml").read_text(encoding="utf-8")
        (pins := Path(scratch, "conda_build_config.yaml")).write_text(
            pinning.trimmed(whole, " ".join(texts)), encoding="utf-8"
        )
        process.run(
            [*worker, "rerender", "--no-check-uptodate", "-e", pins],
            cwd=copy,
            env=smithy.environ(JAXLIB_PYTHONS=""),
            failure="conda-smithy cannot render the recipe. Nothing was changed.",
        )
        made = {path.relative_to(copy).as_posix(): path.read_bytes() for path in source_files(copy)}
    present = [path.relative_to(ROOT).as_posix() for name in _GENERATED_FOLDERS for path in source_files(ROOT / name)]
    differing = {name: content for name, content in made.items() if not _holds(ROOT / name, content)}
    return {**differing, **dict.fromkeys(name for name in present if name not in made)}


def _holds(path: Path, content: bytes) -> bool:
    """Git may have given the checkout other line ends."""
    return path.exists() and path.read_bytes().splitlines() == content.splitlines()


def apply(found: Changes) -> None:
    """Write every file beside its place first, so that a full disk changes none."""
    with ExitStack() as renames:
        for name, content in found.items():
            if content is not None:
                scratch = renames.enter_context(replacing(ROOT / name))
                scratch.write_bytes(content)
                if content.startswith(b"#!"):
                    scratch.chmod(0o755)
    for name, content in found.items():
        if content is None:
            (ROOT / name).unlink()
