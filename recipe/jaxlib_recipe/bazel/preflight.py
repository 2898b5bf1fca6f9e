"""Everything that can be found wrong in seconds, before a build of hours."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from packaging.version import Version

from ..errors import FeedstockError
from ..process import run
from . import upstream
from .plan import BAZEL, CONFIG, Plan, quote
from .rules import Rules, check_path

CONFIGURED = ".jax_configure.bazelrc"
_ADAPT = "Build a release that the feedstock knows, or adapt recipe/jaxlib_recipe/bazel/plan.py."


def check_machine(plan: Plan) -> None:
    """What needs no source tree."""
    row, settings, host = plan.row, plan.settings, plan.host
    crosses = (host.platform, row.platform) == ("linux-64", "linux-aarch64") and plan.rules.crosses
    if row.platform != host.platform and not crosses:
        raise FeedstockError(
            f"Upstream has no toolchain that builds {row.backend.name} for {row.platform} on {host.platform}. "
            f"Use a {row.platform} machine."
        )
    check_path(host.output_base, "the build folder")
    plan.rules.check_machine(settings)
    if settings.skip_size_check:
        return
    disk, memory = plan.rules.disk_gb, plan.rules.memory_gb
    folder = next(path for path in (host.output_base, *host.output_base.parents) if path.exists())
    # An output base that exists holds most of what the build needs already.
    if folder != host.output_base and (free := shutil.disk_usage(folder).free // 10**9) < disk:
        raise FeedstockError(
            f"{folder} has {free} GB free, and this build needs about {disk}. Free some space, point "
            "JAXLIB_FEEDSTOCK_CACHE at a larger disk, or pass --skip-size-check."
        )
    if settings.remote_executor:  # Bazel's own server, and the actions that stay here
        memory = Rules.memory_gb
    if (has := min(host.memory_gb, settings.memory or host.memory_gb)) < memory:
        raise FeedstockError(
            f"The build has {has} GB of memory, and needs about {memory}. Raise --memory, use a larger machine, "
            "or pass --skip-size-check."
        )


def check_tree(plans: Sequence[Plan], tree: Path) -> None:
    _bazel_version(tree)
    script = [sys.executable, "-B", "build/build.py", "build", "--help"]
    options = set(re.findall(r"--\w+", run(script, cwd=tree, env=_env(), failure=f"build.py does not start. {_ADAPT}")))
    for plan in plans:
        _pythons(plan, tree)
        _calls(plan, tree, options)
        _configs(plan, tree)
    _flags(list(dict.fromkeys(flag for plan in plans for flag in plan.flags)), tree, plans[0].host.output_base.parent)


def _env() -> dict[str, str]:
    """`bump` runs a script that it has just downloaded, in a job that holds a token."""
    return {name: os.environ[name] for name in ("HOME", "JAVA_HOME", "PATH", "USER") if name in os.environ}


def _pythons(plan: Plan, tree: Path) -> None:
    known = upstream.pythons(tree)
    if missing := [python for python in plan.row.pythons if python not in known]:
        raise FeedstockError(
            f"This tree has no build/requirements_lock file for Python {missing[0]}. "
            f"Choose with --python. Valid: {', '.join(known) or 'none'}."
        )


def _bazel_version(tree: Path) -> None:
    """conda's Bazel does not look at .bazelversion."""
    wanted = Version(upstream.bazel_version(tree))
    printed = run([tree / BAZEL, "--version"], cwd=tree, failure="Bazel does not start. Reinstall it.").strip()
    found = Version(match[0] if (match := re.search(r"\d+\.\d+\.\d+", printed)) else "0")
    if found < wanted or found.major != wanted.major:
        raise FeedstockError(
            f"This tree needs Bazel {wanted} or a later {wanted.major}.x, and this is {printed}. "
            "Delete the release's lock and bump it again, which locks the right Bazel."
        )


def _calls(plan: Plan, tree: Path, options: set[str]) -> None:
    used = {word.partition("=")[0] for call in plan.calls for word in call.arguments[2:]}
    if unknown := sorted(used - options):
        raise FeedstockError(f"This build/build.py has no option {', '.join(unknown)}. {_ADAPT}")
    with tempfile.TemporaryDirectory() as scratch:  # even this copies old wheels
        for call in plan.calls:
            arguments = [word for word in call.arguments if word != "--editable"]
            command = [sys.executable, "-B", *arguments, "--configure_only", f"--output_path={scratch}"]
            run(command, cwd=tree, env=_env(), failure=f"build.py refuses the plan. {_ADAPT}")


def _configs(plan: Plan, tree: Path) -> None:
    """Both ours and those that build.py has just chosen."""
    flags = [*(tree / CONFIGURED).read_text(encoding="utf-8").split(), *plan.flags]
    used = {flag.removeprefix("--config=") for flag in flags if flag.startswith("--config=")}
    if missing := sorted(used - upstream.configs(tree, plan.rules.rc_files).keys()):
        raise FeedstockError(
            f"This tree's rc files define no config {', '.join(missing)}. Check --build-param. {_ADAPT}"
        )


def _flags(flags: Sequence[str], tree: Path, parent: Path) -> None:
    """Bazel's own flags, in an empty workspace: in the real one, even this would start the downloads."""
    ours = (flag.replace("%workspace%", str(tree)) for flag in flags)
    native = [flag for flag in ours if not re.match(r"--(config=|(no)?[@/])", flag)]
    with tempfile.TemporaryDirectory(dir=parent) as scratch:
        Path(scratch, "WORKSPACE").touch()
        Path(scratch, "rc").write_text("".join(f"build:{CONFIG} {quote(flag)}\n" for flag in native), encoding="utf-8")
        startup = ["--batch", "--nohome_rc", "--nosystem_rc", "--bazelrc=rc", f"--output_base={scratch}/out"]
        no_downloads = ["--noenable_bzlmod", "--enable_workspace", "--repository_disable_download"]
        run(
            [tree / BAZEL, *startup, "canonicalize-flags", f"--config={CONFIG}", *no_downloads, "--"],
            cwd=Path(scratch),
            failure="Bazel refuses a flag. Correct --build-param, or the setting that is named here:",
        )
