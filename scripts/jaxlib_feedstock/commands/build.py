"""`build`: fetch, package, audit and test in a stage, and only then touch the user's channel."""

import os
import shlex
from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import TypeVar

from jaxlib_recipe.bazel.settings import Settings
from jaxlib_recipe.errors import FeedstockError
from jaxlib_recipe.fetch import fetch
from jaxlib_recipe.rows import Row, row_in

from .. import logged
from ..building import builders, source_options, stage
from ..channels import archives, coverage, index, patches, publishing, records
from ..logged import say
from ..selection import backend_names, select, this_platform, with_companions

T = TypeVar("T")
WORKERS = min(os.cpu_count() or 1, 4)


def run(args: Namespace) -> None:
    asked = select(
        args.backends,
        platform=args.platform,
        origin=args.origin,
        release=args.release,
        cudnn=args.cudnn,
        pythons=args.python or (),
    )
    rows = with_companions(asked, every_backend="all" in backend_names(args.backends), cudnn=args.cudnn)
    settings = source_options.settings_from(args, asked)
    choices = {str(row): source_options.choices_for(row, settings) for row in rows}
    ids = {name: chosen.bazel_settings for name, chosen in choices.items()}
    if args.dry_run:
        _describe(rows, settings, args.output)
        return
    publishing.check_folder(args.output)
    patches.load()
    source_options.check_machine(rows, settings)

    with stage.opened(args.builder, rows) as staged:

        def build_family(family: list[Row]) -> None:
            for row in family:
                if not staged.packages_of(row, ids[str(row)]):
                    say(f"building {row} for Python {' '.join(row.pythons)}")
                    for wheel in row.locked_wheels():
                        fetch(wheel)
                    names = builders.build_row(staged, row, settings, choices[str(row)], args.builder)
                    staged.remember(row, ids[str(row)], names)

        _in_parallel(build_family, _families(rows))
        names = sorted({name for row in rows for name in staged.packages_of(row, ids[str(row)]) or ()})
        _in_parallel(lambda name: _audit(staged, name), [name for name in names if not staged.passed("audit", name)])
        tests = _test(staged, names, rows[0].platform, args.builder, skip=args.no_test)
        written = publishing.add(args.output, {name: staged.channel / name for name in names}, overwrite=True)

    say(f"{len(names)} packages in {args.output}, {len(written)} of them new. Audit: passed. Recipe tests: {tests}.")
    whole = filter(None, (row_in(row.lock, row.slot) for row in asked))
    if missing := coverage.missing_pythons(records.of_channel(args.output), whole):
        print(
            f"The channel lacks Python {', '.join(missing)}. There, `jax` gives conda-forge's older JAX or no "
            f"solution. Build with --python {','.join(missing)} to add {'them' if missing[1:] else 'it'}."
        )
    print(f"Logs: {staged.root / 'logs'}\n\nInstall with:")
    for row in asked:
        print(f"  {_install_command(row, args.output)}")


def _families(rows: Sequence[Row]) -> list[list[Row]]:
    """Wheel rows of one release share large packages, and a Bazel build takes the whole machine. So the rows
    of a family take turns, and families run side by side."""
    families: dict[str, list[Row]] = {}
    for row in rows:
        families.setdefault(row.lock.version if row.origin == "wheel" else "source", []).append(row)
    return list(families.values())


def _in_parallel(work: Callable[[T], None], items: Iterable[T]) -> None:
    with ThreadPoolExecutor(WORKERS) as pool:
        try:
            for done in as_completed([pool.submit(work, item) for item in items]):
                done.result()
        except BaseException:
            logged.stopping.set()
            pool.shutdown(cancel_futures=True)
            raise


def _audit(staged: stage.Stage, name: str) -> None:
    say(f"auditing {name}")
    if findings := archives.audit_archive(staged.channel / name):
        raise FeedstockError("\n  ".join([f"{staged.channel / name} fails the audit:", *map(str, findings)]))
    staged.mark("audit", name)


def _test(staged: stage.Stage, names: Sequence[str], platform: str, builder: builders.Builder, *, skip: bool) -> str:
    """Run the tests that have not passed yet, and return the verdict in words."""
    if skip:
        return "not run (--no-test)"
    if platform != this_platform():
        return f"not run ({platform} packages cannot run on {this_platform()})"

    def test(name: str) -> None:
        say(f"testing {name}")
        builders.test_package(staged, name, builder)
        staged.mark("test", name)

    waiting = [name for name in names if not staged.passed("test", name) and archives.has_tests(staged.channel / name)]
    if waiting:
        index.write(staged.channel)
        _in_parallel(test, waiting)
    return "passed"


def _install_command(row: Row, output: Path) -> str:
    build = f"{row.backend.label}_*{row.cudnn_tag}_{row.origin}_*"
    words = ["conda", "install", "--override-channels", "-c", output.as_uri(), "-c", "conda-forge", "jax"]
    words.append(f"jaxlib={row.lock.version}={build}")
    if len(row.pythons) == 1:
        free_threaded = row.pythons[0].endswith("t")
        words.append(f"python{'-freethreading' if free_threaded else ''}={row.pythons[0].removesuffix('t')}")
    cuda = row.backend.cuda_version
    override = f"  # with no driver, put CONDA_OVERRIDE_CUDA={cuda} first" if cuda else ""
    return shlex.join(words) + override


def _describe(rows: Sequence[Row], settings: Settings, output: Path) -> None:
    for row in rows:
        print(f"would build {row} for Python {' '.join(row.pythons)} into {output}")
        for wheel in row.locked_wheels():
            print(f"  from {wheel.file} ({wheel.size / 1e6:.0f} MB)")
        if row.origin == "source":
            print(source_options.plan_for(row, settings))
