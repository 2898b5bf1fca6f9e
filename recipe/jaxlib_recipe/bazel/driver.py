"""Running a plan on a source tree."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ..errors import FeedstockError
from ..process import progress, run
from . import preflight, remote
from .plan import BAZEL, DIST, HOME, RC_FILE, Plan, helper_path, patched_xla, quote
from .rules import check_path

_MARKER = "made-by-jaxlib-feedstock"


def build(plan: Plan, tree: Path, *, bazel: Path, prefix: Path | None) -> list[Path]:
    """Return the expected wheels. `prefix` is the host environment."""
    preflight.wanted_bazel(tree)
    check_path(tree, "the source tree")
    check_path(bazel, "the Bazel in")
    preflight.check_machine(plan)
    with ExitStack() as stack:
        _write_home(plan, tree, bazel, Path(stack.enter_context(tempfile.TemporaryDirectory())))
        stack.enter_context(_put_back(tree / preflight.CONFIGURED))
        progress("checking the plan against the source tree")
        preflight.check_tree(plan, tree)
        stack.enter_context(plan.rules.prepared(plan.settings, plan.host.cache, prefix))
        if plan.settings.xla_patch:
            _patch_xla(plan, tree)

        for call in plan.calls:
            progress(f"Bazel is building {', '.join(call.expected)}")
            run(
                [sys.executable, "-B", *call.arguments],
                cwd=tree,
                capture=False,
                failure="Bazel's build failed: see its output. What it compiled is cached, so the next run carries on.",
            )
            if missing := [name for name in call.expected if not (tree / DIST / name).exists()]:
                made = ", ".join(sorted(path.name for path in (tree / DIST).glob("*"))) or "nothing"
                raise FeedstockError(
                    f"build.py succeeded and did not make {', '.join(missing)}; it made {made}. "
                    "Check the tree's version in jax/version.py, and any --build-param that renames wheels."
                )
    return [tree / DIST / name for call in plan.calls for name in call.expected]


def _write_home(plan: Plan, tree: Path, bazel: Path, private: Path) -> None:
    home = tree / HOME
    if home.exists() and not (home / _MARKER).exists():
        raise FeedstockError(f"{home} exists, and this driver did not make it. Move it away.")
    home.mkdir(exist_ok=True)
    (home / _MARKER).touch()
    (home / ".gitignore").write_text("*\n", encoding="utf-8")
    shutil.rmtree(tree / DIST, ignore_errors=True)  # or an old wheel could pass for a new one
    plan.host.output_base.parent.mkdir(parents=True, exist_ok=True)
    (tree / RC_FILE).write_text(plan.rc, encoding="utf-8")
    (tree / BAZEL).write_text(f'#!/bin/sh\nexec {shlex.quote(str(bazel))} "$@"\n', encoding="utf-8")
    (tree / BAZEL).chmod(0o755)
    for address in plan.logins:
        remote.write_helper(address, tree / helper_path(address), private)


@contextmanager
def _put_back(path: Path) -> Iterator[None]:
    """build.py overwrites this file, which may be the user's."""
    before = path.read_bytes() if path.exists() else None
    path.unlink(missing_ok=True)
    try:
        yield
    finally:
        path.unlink(missing_ok=True)
        if before is not None:
            path.write_bytes(before)


def _patch_xla(plan: Plan, tree: Path) -> None:
    """Patch a copy: of --src-xla, or else of the XLA that the tree pins."""
    original = Path(plan.settings.src_xla or plan.host.output_base / "external" / "xla")
    if not plan.settings.src_xla:
        downloads = [flag for flag in plan.flags if flag.startswith("--repository_")]
        (tree / HOME / "fetchrc").write_text("".join(f"sync {quote(flag)}\n" for flag in downloads), encoding="utf-8")
        (tree / preflight.CONFIGURED).unlink(missing_ok=True)
        if original.is_symlink():  # to the copy that the last run patched
            original.unlink()
        run(
            [tree / BAZEL, f"--bazelrc={RC_FILE}", f"--bazelrc={HOME}/fetchrc", "sync", "--only=xla"],
            cwd=tree,
            failure="Bazel cannot fetch XLA for patching. Check the network, or name a checkout with --src-xla.",
        )
    copy = patched_xla(plan.host.output_base)
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(original, copy, symlinks=True, ignore=shutil.ignore_patterns(".git"))
    for patch in plan.settings.xla_patch:
        run(
            ["git", "apply", "--ignore-whitespace", patch],
            cwd=copy,
            env={**os.environ, "GIT_CEILING_DIRECTORIES": str(copy.parent)},  # inside a repository, it would skip
            failure=f"{patch} does not apply to this XLA. Rebase it.",
        )


def clean(tree: Path, output_base: Path) -> None:
    """Remove what the driver made for this tree, and nothing else. The shared caches stay."""
    ours = (tree / HOME / _MARKER).exists()
    if ours and output_base.exists() and (tree / BAZEL).exists():
        subprocess.run([tree / BAZEL, f"--output_base={output_base}", "shutdown"], cwd=tree, capture_output=True)
    for link in tree.glob("bazel-*"):
        if link.is_symlink() and link.resolve().is_relative_to(output_base.resolve()):
            link.unlink()
    for folder in (output_base, patched_xla(output_base), *([tree / HOME] if ours else [])):
        for parent, _, _ in os.walk(folder):
            Path(parent).chmod(0o700)  # Bazel leaves its outputs read-only
        shutil.rmtree(folder, ignore_errors=True)
