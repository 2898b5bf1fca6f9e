"""Running a plan on a source tree."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from ..errors import FeedstockError
from ..files import remove, replacing
from ..process import progress, run
from . import preflight, remote, upstream, xla
from .plan import BAZEL, DIST, HOME, PYTHON3, RC_FILE, Call, Plan, helper_path, patched_xla, xla_flags
from .rules import check_path

_MARKER = "made-by-jaxlib-feedstock"
# build.py takes an XLA from the first, and Bazel more rc files from the second.
_IGNORED_VARIABLES = ("JAXCI_XLA_GIT_DIR", "BAZELRC")
# build.py reports Bazel's failure by raising.
_WITHOUT_TRACEBACK = (
    "import os, runpy, sys; sys.tracebacklimit = 0; del sys.argv[0]; sys.path[0] = os.path.abspath('build');"
    "runpy.run_path(sys.argv[0], run_name='__main__')"
)


def build(plan: Plan, tree: Path, *, bazel: Path, prefix: Path | None) -> list[Path]:
    """Return the expected wheels. `prefix` is the host environment."""
    upstream.bazel_version(tree)
    check_path(tree, "the source tree")
    check_path(bazel, "the Bazel in")
    preflight.check_machine(plan)
    with _at_home(plan, tree, bazel):
        progress("checking the plan against the source tree")
        preflight.check_tree([plan], tree)
        with plan.rules.prepared(plan.settings, plan.host.cache, prefix):
            _analyse_all(plan, tree)
            remove(tree / DIST)
            for call in plan.calls:
                _compile(plan, call, tree)
    return [tree / DIST / name for call in plan.calls for name in call.expected]


def rehearse(plans: Sequence[Plan], tree: Path, *, bazel: Path) -> None:
    """The checks that need no network."""
    with _at_home(plans[0], tree, bazel):
        preflight.check_tree(plans, tree)


def _build_py(arguments: Sequence[str], tree: Path, failure: str) -> None:
    env = {name: value for name, value in os.environ.items() if name not in _IGNORED_VARIABLES}
    run([sys.executable, "-B", "-c", _WITHOUT_TRACEBACK, *arguments], cwd=tree, env=env, capture=False, failure=failure)


def _analyse(plan: Plan, call: Call, tree: Path) -> None:
    progress(f"Bazel is fetching and analysing for Python {call.python}")
    arguments = [word for word in call.arguments if word != "--editable"]  # it would fail to copy the folders
    hint = " With --offline, an earlier build must have fetched the same things." if plan.settings.offline else ""
    failure = f"Bazel cannot fetch or analyse the row, so nothing was compiled: see its output.{hint}"
    _build_py([*arguments, "--bazel_options=--nobuild"], tree, failure)
    # pip fetches these, past Bazel's own cache, and the next Python's take their place.
    for wheel in plan.host.output_base.glob("external/*/*.whl"):
        if not (plan.wheelhouse / wheel.name).exists():
            with replacing(plan.wheelhouse / wheel.name) as scratch:
                shutil.copyfile(wheel, scratch)


def _analyse_all(plan: Plan, tree: Path) -> None:
    """A download that is gone, or a version that the toolchain refuses, shows now and not after hours."""
    settings, output_base = plan.settings, plan.host.output_base
    if settings.src_xla and (dropped := upstream.xla_patches(tree)):
        progress(
            f"warning: --src-xla drops upstream's {', '.join(dropped)}. Name those that it needs with --xla-patch."
        )
    if plan.xla and settings.xla_patch:
        if not settings.src_xla:
            unpatched = replace(plan, flags=tuple(flag for flag in plan.flags if flag not in xla_flags(plan.xla)))
            (tree / RC_FILE).write_text(unpatched.rc, encoding="utf-8")
            xla.forget(output_base)
            _analyse(plan, plan.calls[0], tree)
            (tree / RC_FILE).write_text(plan.rc, encoding="utf-8")
        xla.patch(Path(settings.src_xla or xla.in_use(output_base)), plan.xla, settings.xla_patch)
    if plan.xla:
        xla.forget(output_base)
    for call in reversed(plan.calls):  # so that the first to be compiled is fresh in Bazel's memory
        _analyse(plan, call, tree)
        if plan.xla and (used := xla.in_use(output_base)) != plan.xla.resolve():
            raise FeedstockError(
                f"Bazel takes XLA from {used}, and not from {plan.xla}. Remove any --build-param that overrides it."
            )


def _compile(plan: Plan, call: Call, tree: Path) -> None:
    # build.py copies whatever it finds under bazel-bin, so an old wheel could pass for a new one.
    if (tree / "bazel-bin").is_symlink():
        (tree / "bazel-bin").unlink()
    for folder in plan.host.output_base.glob("execroot/*/bazel-out/*/bin/jaxlib/tools/dist"):
        for name in call.expected:
            remove(folder / name)
    progress(f"Bazel is building {', '.join(call.expected)}")
    failure = "Bazel's build failed: see its output. What it compiled is cached, so the next run carries on."
    _build_py(call.arguments, tree, failure)
    if missing := [name for name in call.expected if not (tree / DIST / name).exists()]:
        made = ", ".join(sorted(path.name for path in (tree / DIST).glob("*"))) or "nothing"
        raise FeedstockError(
            f"build.py succeeded and did not make {', '.join(missing)}; it made {made}. "
            "Check the tree's version in jax/version.py, and any --build-param that renames wheels."
        )


@contextmanager
def _at_home(plan: Plan, tree: Path, bazel: Path) -> Iterator[None]:
    home = tree / HOME
    if home.exists() and not (home / _MARKER).exists():
        raise FeedstockError(f"{home} exists, and this driver did not make it. Move it away.")
    (tree / PYTHON3).parent.mkdir(parents=True, exist_ok=True)
    (home / _MARKER).touch()
    (home / ".gitignore").write_text("*\n", encoding="utf-8")
    plan.host.output_base.parent.mkdir(parents=True, exist_ok=True)
    (tree / RC_FILE).write_text(plan.rc, encoding="utf-8")
    for script, program in ((BAZEL, str(bazel)), (PYTHON3, sys.executable)):
        (tree / script).write_text(f'#!/bin/sh\nexec {shlex.quote(program)} "$@"\n', encoding="utf-8")
        (tree / script).chmod(0o755)
    with tempfile.TemporaryDirectory() as private, _put_back(tree / preflight.CONFIGURED):
        for address in plan.logins:
            remote.write_helper(address, tree / helper_path(address), Path(private))
        yield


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


def clean(tree: Path, output_base: Path) -> None:
    """Remove what the driver made for this tree, and nothing else. The shared caches stay."""
    ours = (tree / HOME / _MARKER).exists()
    if ours and output_base.exists() and (tree / BAZEL).exists():
        command = [str(tree / BAZEL), "--ignore_all_rc_files", f"--output_base={output_base}", "shutdown"]
        subprocess.run(command, cwd=tree, capture_output=True)
    for link in tree.glob("bazel-*"):
        if link.is_symlink() and link.resolve().is_relative_to(output_base.resolve()):
            link.unlink()
    for folder in (output_base, patched_xla(output_base), *([tree / HOME] if ours else [])):
        remove(folder)
