"""Runs in the tool environment, where only conda-build and its dependencies can be imported.

build RECIPE VARIANT SCRATCH STAGED ZSTD_LEVEL    leaves SCRATCH/out and SCRATCH/names.json
test PACKAGE SCRATCH
"""

import json
import os
import sys
from pathlib import Path
from typing import Any

import shortcuts
import yaml
from conda_build import api, build
from conda_build.config import Config
from conda_build.render import bldpkg_path


def _config(scratch: str, **options: Any) -> Any:
    return Config(croot=str(Path(scratch, "root")), channel_urls=["conda-forge"], override_channels=True, **options)


def _name(metadata: Any) -> str:
    return "/".join(Path(bldpkg_path(metadata)).parts[-2:])


def build_row(recipe: str, variant: str, scratch: str, staged: str, zstd_level: str) -> None:
    names: set[str] = set()
    bundle = build.bundlers[build.CondaPkgFormat.V2]

    def is_staged(metadata: Any, *_: Any, **__: Any) -> bool:
        names.add(_name(metadata))
        return Path(staged, _name(metadata)).exists()

    def announce_and_bundle(output: Any, metadata: Any, *more: Any) -> Any:
        print(f"::progress::packaging {metadata.dist()}")
        return bundle(output, metadata, *more)

    build.is_package_built = is_staged
    build.bundlers[build.CondaPkgFormat.V2] = announce_and_bundle
    shortcuts.for_building()
    config = _config(
        scratch,
        variant_config_files=[variant],
        cache_dir=str(Path(os.environ["JAXLIB_FEEDSTOCK_CACHE"], "sources")),
        output_folder=str(Path(scratch, "out")),
        conda_pkg_format=build.CondaPkgFormat.V2,
        zstd_compression_level=int(zstd_level),
        skip_existing=True,
        anaconda_upload=False,
        verbose=False,
        activate=yaml.safe_load(Path(variant).read_bytes())["origin"] == ["source"],  # only Bazel needs it
    )
    api.build(recipe, config=config, notest=True)
    Path(scratch, "names.json").write_text(json.dumps(sorted(names)), encoding="utf-8")


def test_package(package: str, scratch: str) -> None:
    shortcuts.for_testing()
    api.test(package, config=_config(scratch), move_broken=False)


if __name__ == "__main__":
    action: Any = {"build": build_row, "test": test_package}[sys.argv[1]]
    action(*sys.argv[2:])
