"""`build`: fetch, package, audit and test in a stage, and only then touch the user's channel."""

import os
import shlex
from argparse import Namespace
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from jaxlib_recipe.backends import catalog
from jaxlib_recipe.bazel.settings import Settings
from jaxlib_recipe.errors import FeedstockError, UsageError
from jaxlib_recipe.fetch import cache_path, cached, fetch
from jaxlib_recipe.rows import Row, row_in

from ..building import builders, emulation, parallel, source_options, stage
from ..channels import archives, coverage, editing, index, patches, publishing, records
from ..logged import say
from ..selection import backend_names, select, this_platform, with_companions
from ..toolenvs import shared


def run(args: Namespace) -> None:
    narrowed = {"platform": args.platform, "origin": args.origin, "cudnn": args.cudnn, "pythons": args.python or ()}
    releases = dict.fromkeys(word.removeprefix("v") for word in backend_names(args.release or ())) or [""]
    asked = [row for release in releases for row in select(args.backends, release=release, **narrowed)]
    if args.offline:  # a source build may still fetch what the cache lacks, but for Bazel's downloads
        os.environ[shared.OFFLINE] = "first" if args.origin == "source" else "only"
        args.offline = args.origin == "source" or None
    rows = with_companions(asked, every_backend="all" in backend_names(args.backends), cudnn=args.cudnn)
    settings = source_options.settings_from(args, asked)
    choices = {str(row): source_options.choices_for(row, settings) for row in rows}
    ids = {name: chosen.bazel_settings for name, chosen in choices.items()}
    for terms in dict.fromkeys(row.backend.terms for row in rows if row.backend.terms):
        print(terms.notice)
    if args.dry_run:
        _describe(rows, settings, args.output)
        return
    emulator = emulation.emulator_for(rows[0].platform) if args.emulate else None
    editing.check_folder(args.output)
    patches.load()
    source_options.check_machine(rows, settings)
    if args.channel and not emulator:
        raise UsageError("--channel is for the tests under --emulate. Add that, or leave it out.")
    if os.environ.get(shared.OFFLINE) == "only":
        _check_cached(rows, args.builder)
    with parallel.meanwhile(fetch, [wheel for wheel in rows[0].locked_wheels() if not cache_path(wheel).exists()]):
        for builder in dict.fromkeys(("conda-build", args.builder)):  # here, where Ctrl-C reaches it at once
            builders.tools_of(builder)

    with stage.opened(args.builder, rows, smallest=args.smallest) as staged:
        families = _families(rows)

        def audit(names: Iterable[str]) -> None:
            largest_first = sorted(names, key=lambda name: -(staged.channel / name).stat().st_size)
            parallel.each(partial(_audit, staged), [name for name in largest_first if not staged.passed("audit", name)])

        def build_row(row: Row) -> None:
            say(f"building {row} for Python {' '.join(row.pythons)}")
            for wheel in row.locked_wheels():
                fetch(wheel)
            names: list[str] = []

            def build_share(share: builders.Share) -> None:
                names[:] = builders.build_row(staged, row, settings, choices[str(row)], args.builder, share)
                if share == "rest":  # it ends first
                    audit(name for name in names if "/jaxlib-core-" not in name)

            # A second conda-build pays only with a core to spare, and with the release's small packages still to make.
            spare = args.builder == "conda-build" and row.origin == "wheel" and len(families) < parallel.WORKERS
            first = not any(staged.channel.glob(f"{row.platform}/jaxlib-dev-{row.lock.version}-*"))
            shares: list[builders.Share] = ["core", "rest"] if spare and first else [""]
            parallel.each(build_share, shares)
            staged.remember(row, ids[str(row)], names)

        def build_family(family: list[Row]) -> None:
            for row in family:
                if not staged.packages_of(row, ids[str(row)]):
                    build_row(row)

        parallel.each(build_family, families)
        names = sorted({name for row in rows for name in staged.packages_of(row, ids[str(row)]) or ()})
        audit(names)
        tests = "not run (--no-test)" if args.no_test else _test(staged, names, rows, args, emulator)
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


def _check_cached(rows: Sequence[Row], builder: str) -> None:
    if builder != "conda-build":
        raise UsageError("--offline works with the default builder. Leave out --builder.")
    if missing := [wheel.file for row in rows for wheel in row.locked_wheels() if not cached(wheel)]:
        raise FeedstockError(f"The cache lacks {missing[0]}. Run this once without --offline.")


def _families(rows: Sequence[Row]) -> list[list[Row]]:
    """Wheel rows of one release share large packages, and a Bazel build takes the whole machine. So the rows
    of a family take turns, and families run side by side."""
    families: dict[str, list[Row]] = {}
    for row in rows:
        families.setdefault(row.lock.version if row.origin == "wheel" else "source", []).append(row)
    return list(families.values())


def _audit(staged: stage.Stage, name: str) -> None:
    say(f"auditing {name}")
    if findings := archives.audit_archive(staged.channel / name):
        raise FeedstockError("\n  ".join([f"{staged.channel / name} fails the audit:", *map(str, findings)]))
    staged.mark("audit", name)


def _test(
    staged: stage.Stage, names: Sequence[str], rows: Sequence[Row], args: Namespace, emulator: emulation.Emulator | None
) -> str:
    """Run the tests that have not passed yet, and return the verdict in words."""
    platform, verdict = rows[0].platform, "passed"
    if platform != this_platform() and not emulator:
        return f"not run ({platform} packages cannot run on {this_platform()})"
    if emulator:
        on_cpu = [name for name in names if not _is_for_a_device(staged.channel / name)]
        verdict = f"passed under emulation ({emulator.name})"
        verdict += f"; not run for the {len(names) - len(on_cpu)} GPU packages" if on_cpu != names else ""
        names = on_cpu

    def test(name: str) -> None:
        say(f"testing {name}")
        if emulator:
            emulation.test_package(staged, name, emulator, args.channel or ())
        else:
            builders.test_package(staged, name, args.builder)
        staged.mark("test", name)

    waiting = [name for name in names if not staged.passed("test", name) and archives.has_tests(staged.channel / name)]
    if waiting:
        index.write(staged.channel, records.of_channel(staged.channel))
        parallel.each(test, waiting)
    return verdict


def _is_for_a_device(package: Path) -> bool:
    record = records.of_package(package)
    owners = (
        [record.backend]
        if record.backend
        else [b for b in catalog().backends.values() if record.name in b.own_projects]
    )
    return any(backend.own_projects for backend in owners)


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
