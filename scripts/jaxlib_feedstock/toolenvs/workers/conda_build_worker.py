"""Runs in the tool environment, where only conda-build and its dependencies can be imported."""

import argparse
import json
import os
from pathlib import Path

import environments
import replacements
from conda_build import api
from conda_build.config import CondaPkgFormat, Config


def _config(scratch: Path, **options: object) -> Config:
    return Config(croot=str(scratch / "root"), channel_urls=["conda-forge"], override_channels=True, **options)


def build_row(args: argparse.Namespace) -> None:
    """Leaves the new packages in SCRATCH/out, and the names of all the row's in SCRATCH/names.json."""
    environments.state.staged, environments.state.real_host = args.staged, args.real_host
    environments.state.share = args.share
    replacements.apply(replacements.Job.BUILD)
    config = _config(
        args.scratch,
        variant_config_files=[args.variant],
        cache_dir=str(Path(os.environ["JAXLIB_FEEDSTOCK_CACHE"], "sources")),
        output_folder=str(args.scratch / "out"),
        conda_pkg_format=CondaPkgFormat.V2,
        zstd_compression_level=args.zstd_level,
        skip_existing=True,
        anaconda_upload=False,
        verbose=False,
        activate=args.activate,
    )
    api.build(args.recipe, config=config, notest=True)
    (args.scratch / "names.json").write_text(json.dumps(sorted(environments.state.names)), encoding="utf-8")


def test_package(args: argparse.Namespace) -> None:
    replacements.apply(replacements.Job.TEST)
    api.test(args.package, config=_config(args.scratch), move_broken=False)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--scratch", type=Path, required=True)
    commands = parser.add_subparsers(required=True)
    build = commands.add_parser("build")
    build.set_defaults(run=build_row)
    build.add_argument("--recipe", required=True)
    build.add_argument("--variant", required=True)
    build.add_argument("--staged", type=Path, required=True)
    build.add_argument("--zstd-level", type=int, required=True)
    build.add_argument("--share", default="")
    build.add_argument("--activate", action="store_true")
    build.add_argument("--real-host", action="store_true")
    test = commands.add_parser("test")
    test.set_defaults(run=test_package)
    test.add_argument("--package", required=True)
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
