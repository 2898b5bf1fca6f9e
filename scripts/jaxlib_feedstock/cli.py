"""The command line. Each command's module is imported only when it runs, which keeps `list` and --help quick."""

import argparse
import contextlib
import importlib
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from jaxlib_recipe.errors import UsageError, guarded
from jaxlib_recipe.files import user_path


def _word(text: str) -> str:
    return text.strip().lower()


def _path(text: str) -> Path:
    try:
        return user_path(text)
    except UsageError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _channel(text: str) -> str | Path:
    return _path(text) if "://" not in text and _path(text).is_dir() else text


def _add_bazel_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("source builds (see docs/source-builds.md)").add_argument
    add("--sm", metavar="LIST|all|local", help="NVIDIA targets, such as 8.0,9.0a")
    add("--gfx", metavar="LIST|all|local", help="AMD targets, such as gfx90a,gfx942")
    add("--cpu-baseline", type=_word, choices=("avx", "none", "native"), help="default: avx")
    add("--debug", action="store_true", default=None, help="optimised, with debug symbols")
    add("--nccl", action=argparse.BooleanOptionalAction, help="default: on")
    add("--jobs", type=int, metavar="N", help="default: from the machine's cores and memory")
    add("--memory", type=int, metavar="GB", help="default: most of the machine's")
    add("--src-xla", type=_path, metavar="DIR", help="an XLA checkout in place of upstream's")
    add("--xla-patch", type=_path, metavar="FILE", action="append", help="applied to a copy of XLA; repeatable")
    add("--rocm-path", type=_path, metavar="DIR", help="default: /opt/rocm if it fits, or else Bazel downloads one")
    add("--local-cuda", action="store_true", default=None, help="compile against conda's CUDA, cuDNN and NCCL")
    add("--build-param", metavar="FLAG", action="append", help="one more Bazel flag, as --build-param=--flag")
    add("--bazel-cache", metavar="PATH|URL", help="a folder, http(s):// or grpc(s)://; default: in your cache")
    add("--bazel-cache-namespace", metavar="NAME", help="keeps these results apart from others in the cache")
    add("--repository-cache", type=_path, metavar="DIR", help="Bazel's downloads; default: in your cache")
    add("--offline", action="store_true", default=None, help="use only the cache; for wheels too")
    add("--remote-executor", metavar="URL", help="a Bazel cluster, grpc(s)://")
    add("--remote-property", metavar="NAME=VALUE", action="append", help="of the cluster's workers; repeatable")
    add("--skip-size-check", action="store_true", default=None, help="start even if disk or memory look short")


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="jaxlib-feedstock", description="Builds a conda channel of JAX.")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    sub = command("list", "show the matrix")
    sub.add_argument("--json", action="store_true")

    sub = command("build", "build, audit, test and index a channel")
    sub.add_argument("backends", nargs="+", type=_word, metavar="BACKEND", help="a backend from `list`, or all")
    sub.add_argument("--python", action="append", type=_word, metavar="X.Y", help="repeatable; default: every one")
    sub.add_argument("--platform", type=_word, metavar="SUBDIR", help="default: this machine's")
    sub.add_argument("--cudnn", type=_word, metavar="LEVEL", help="default: every level")
    sub.add_argument("--origin", type=_word, choices=("wheel", "source"), default="wheel")
    sub.add_argument("--release", action="append", type=_word, metavar="V", help="repeatable; default: the newest")
    sub.add_argument("--output", type=_path, metavar="DIR", default="build_artifacts")
    sub.add_argument("--builder", type=_word, choices=("conda-build", "plain", "boa"), default="conda-build")
    sub.add_argument("--no-test", action="store_true", help="leave out the recipe's tests; the audit still runs")
    sub.add_argument("--smallest", action="store_true", help="compress as CI does, which takes minutes a package")
    sub.add_argument("--emulate", action="store_true", help="test linux-aarch64 under QEMU, or win-64 under Wine")
    sub.add_argument("--channel", action="append", type=_channel, help="for those tests, before conda-forge")
    sub.add_argument("--dry-run", action="store_true", help="print what would be done")
    _add_bazel_options(sub)

    sub = command("bazel", "run the source origin's Bazel driver on your own checkout of JAX")
    sub.add_argument("backend", type=_word, metavar="BACKEND")
    sub.add_argument("--src-jax", type=_path, metavar="DIR", required=True)
    sub.add_argument("--python", action="append", type=_word, metavar="X.Y", help="default: the current one")
    sub.add_argument("--platform", type=_word, metavar="SUBDIR", help="the target; default: this machine's")
    sub.add_argument("--cudnn", type=_word, metavar="LEVEL", help="default: the lowest level")
    sub.add_argument("--output", type=_path, metavar="DIR", help="default: .feedstock/dist in the checkout")
    sub.add_argument("--editable", action="store_true", help="make folders for `pip install -e`, not wheels")
    sub.add_argument("--install", action="store_true", help="install the result into the current environment")
    sub.add_argument("--jaxlib-only", action="store_true", help="leave out the GPU plugin and PJRT library")
    sub.add_argument("--clean", action="store_true", help="first remove what earlier runs made")
    sub.add_argument("--clean-only", action="store_true", help="remove that, and stop")
    sub.add_argument("--dry-run", action="store_true", help="print the settings, the rc file and the commands")
    _add_bazel_options(sub)

    sub = command("audit", "check jaxlib conda packages, ours or not")
    sub.add_argument("packages", nargs="+", type=_path, metavar="PACKAGE")
    sub.add_argument("--json", action="store_true")

    sub = command("bump", "lock a release and move the rows")
    sub.add_argument("version", nargs="?", type=_word, metavar="VERSION", help="default: each row's newest")
    sub.add_argument("--check", action="store_true", help="change nothing; exit 1 if there is something newer")
    sub.add_argument("--index-url", metavar="URL", help="default: your pip settings")
    sub.add_argument("--source", metavar="SHA256:BAZEL", help="lock VERSION's archive from known values, unfetched")

    sub = command("rerender", "regenerate the variants, the CI files and the README's matrix")
    sub.add_argument("--check", action="store_true", help="change nothing; exit 1 if they are out of date")

    command("lint", "run conda-smithy's linter on the recipe")

    sub = command("publish", "add built packages to a channel that is being served")
    sub.add_argument("channel", type=_path, metavar="CHANNEL_DIR")
    sub.add_argument("--from", dest="source", type=_path, metavar="DIR", default="build_artifacts")
    sub.add_argument("--strict", action="store_true", help="refuse a set that would turn GPU users to the CPU")

    sub = command("upload", "add built packages to the hosted channel, at once or not at all")
    sub.add_argument("--from", dest="sources", nargs="+", type=_path, metavar="DIR", default=[_path("build_artifacts")])
    sub.add_argument("--wait", type=int, default=600, metavar="SECONDS", help="for the service's index; default: 600")

    actions = command("channel", "look after a channel folder").add_subparsers(dest="action", required=True)
    listing = actions.add_parser("list", help="what it holds, and which build each kind of machine gets")
    removing = actions.add_parser("remove", help="take out packages, with what only they need")
    for sub in (listing, removing, actions.add_parser("repair", help="check every file, and make the index true")):
        sub.add_argument("channel", type=_path, metavar="CHANNEL_DIR")
    listing.add_argument("--json", action="store_true")
    removing.add_argument("specs", nargs="+", type=_word, metavar="SPEC", help="a release, or a conda spec")
    removing.add_argument("--dry-run", action="store_true", help="print what would be removed")

    sub = command("bundle", "make a channel with all that the specs need, for a machine with no network")
    sub.add_argument("specs", nargs="+", type=str.strip, metavar="SPEC", help="such as jax python=3.12")
    sub.add_argument("--from", dest="source", type=_path, metavar="DIR", default="build_artifacts")
    sub.add_argument("--output", type=_path, metavar="DIR", required=True)
    sub.add_argument("--platform", type=_word, metavar="SUBDIR", help="default: this machine's")
    sub.add_argument("--cuda", type=_word, metavar="X.Y", help="the newest CUDA of its driver; default: no driver")
    sub.add_argument("--glibc", type=_word, metavar="X.Y", default="2.28", help="default: 2.28")

    command("clean", "free the cache")

    sub = command("ecosystem", "run flax, optax and other libraries from conda-forge beside a built release")
    sub.add_argument("libraries", nargs="*", type=_word, metavar="LIBRARY", help="default: every one")
    sub.add_argument("--from", dest="source", type=_path, metavar="DIR", default="build_artifacts")
    sub.add_argument("--release", type=_word, metavar="V", help="default: the channel's newest")

    sub = command("benchmark", "measure build times, sizes and speed against their baselines")
    sub.add_argument("parts", nargs="*", type=_word, metavar="PART", help="see docs/benchmark.md; default: every one")

    command("test", "run the project's checks and tests; further arguments go to pytest")
    return top


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if words[:1] == ["test"]:
        args = argparse.Namespace(command="test", pytest_args=words[1:])
    else:
        args = parser().parse_args(words)
    for number in (getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)):
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, signal.default_int_handler)  # clean up as for Ctrl-C
    status = guarded(lambda: importlib.import_module(f"{__package__}.commands.{args.command}").run(args))
    if "rattler" in sys.modules:  # its threads can abort an interpreter that is shutting down
        with contextlib.suppress(OSError):
            sys.stdout.flush()
        os._exit(status)
    return status
