"""Everything that can be found wrong in seconds, before a build of hours."""

import re
import shutil
import sys
import tempfile
from pathlib import Path

from packaging.version import Version

from ..errors import FeedstockError
from ..process import run
from .plan import BAZEL, CONFIG, RC_FILE, Plan, quote
from .rules import check_path

CONFIGURED = ".jax_configure.bazelrc"
_ADAPT = "Build a release that the feedstock knows, or adapt recipe/jaxlib_recipe/bazel/plan.py."


def check_machine(plan: Plan) -> None:
    """What needs no source tree."""
    row, settings, host = plan.row, plan.settings, plan.host
    if row.platform.split("-")[0] != host.platform.split("-")[0] or (
        row.platform != host.platform and (row.platform == "linux-64" or settings.local_cuda)
    ):
        raise FeedstockError(
            f"Bazel cannot build this for {row.platform} on {host.platform}. Use a {row.platform} machine."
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
    if (has := min(host.memory_gb, settings.memory or host.memory_gb)) < memory and not settings.remote_executor:
        raise FeedstockError(
            f"The build has {has} GB of memory, and needs about {memory}. Raise --memory, use a larger machine or "
            "--remote-executor, or pass --skip-size-check."
        )


def check_tree(plan: Plan, tree: Path) -> None:
    _bazel_version(tree)
    _options(plan, tree)
    _configs(plan, tree)
    _flags(plan, tree)


def wanted_bazel(tree: Path) -> str:
    if not ((tree / "build/build.py").is_file() and (tree / ".bazelversion").is_file()):
        raise FeedstockError(f"{tree} lacks build/build.py or .bazelversion. Name the root of a JAX source tree.")
    if not (found := re.match(r"\s*(\d+\.\d+\.\d+)", (tree / ".bazelversion").read_text(encoding="utf-8-sig"))):
        raise FeedstockError(f"{tree / '.bazelversion'} names no X.Y.Z version. Restore it from git.")
    return found[1]


def _bazel_version(tree: Path) -> None:
    """conda's Bazel does not look at .bazelversion."""
    wanted = Version(wanted_bazel(tree))
    printed = run([tree / BAZEL, "--version"], cwd=tree, failure="Bazel does not start. Reinstall it.").strip()
    found = Version(match[0] if (match := re.search(r"\d+\.\d+\.\d+", printed)) else "0")
    if found < wanted or found.major != wanted.major:
        raise FeedstockError(
            f"This tree needs Bazel {wanted} or a later {wanted.major}.x, and this is {printed}. "
            "Delete the release's lock and bump it again, which locks the right Bazel."
        )


def _options(plan: Plan, tree: Path) -> None:
    script = [sys.executable, "-B", "build/build.py", "build"]
    known = set(re.findall(r"--\w+", run([*script, "--help"], cwd=tree, failure=f"build.py does not start. {_ADAPT}")))
    used = {word.partition("=")[0] for call in plan.calls for word in call.arguments[2:]}
    if unknown := sorted(used - known):
        raise FeedstockError(f"This build/build.py has no option {', '.join(unknown)}. {_ADAPT}")
    for call in plan.calls:
        run(
            [*script, *call.arguments[2:], "--configure_only"], cwd=tree, failure=f"build.py refuses the plan. {_ADAPT}"
        )


def _configs(plan: Plan, tree: Path) -> None:
    """Both ours and those that build.py has just chosen."""
    files = [tree / ".bazelrc", tree / ".bazelrc.user", tree / CONFIGURED, tree / RC_FILE]
    files += [tree / name for name in plan.rules.rc_files]
    texts = {}
    for path in files:  # grows with each import
        if path not in texts and path.is_file():
            texts[path] = path.read_text(encoding="utf-8", errors="replace")
            imports = re.findall(r"^(?:try-)?import\s+%workspace%/(\S+)", texts[path], re.MULTILINE)
            files += [tree / name for name in imports]
    defined = set(re.findall(r"^(?:build|common|always):(\S+)", "\n".join(texts.values()), re.MULTILINE))
    used = set(re.findall(r"--config=([\w-]+)", texts.get(tree / CONFIGURED, "") + plan.rc))
    if missing := sorted(used - defined):
        raise FeedstockError(
            f"This tree's rc files define no config {', '.join(missing)}. Check --build-param. {_ADAPT}"
        )


def _flags(plan: Plan, tree: Path) -> None:
    """Bazel's own flags, in an empty workspace: in the real one, even this would start the downloads."""
    ours = (flag.replace("%workspace%", str(tree)) for flag in plan.flags)
    native = [flag for flag in ours if not re.match(r"--(config=|(no)?[@/])", flag)]
    with tempfile.TemporaryDirectory(dir=plan.host.output_base.parent) as scratch:
        Path(scratch, "WORKSPACE").touch()
        Path(scratch, "rc").write_text("".join(f"build:{CONFIG} {quote(flag)}\n" for flag in native), encoding="utf-8")
        startup = ["--batch", "--nohome_rc", "--bazelrc=rc", f"--output_base={scratch}/out"]
        no_downloads = ["--noenable_bzlmod", "--enable_workspace", "--repository_disable_download"]
        run(
            [tree / BAZEL, *startup, "canonicalize-flags", f"--config={CONFIG}", *no_downloads, "--"],
            cwd=Path(scratch),
            failure="Bazel refuses a flag. Correct --build-param, or the setting that is named here:",
        )
