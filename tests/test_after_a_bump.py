"""The default tests, in a copy of the feedstock that is bumped to a mock newer release."""

import os
import re
import shutil
import sys
import zipfile

import pytest
from packaging.version import Version

import support
from current import LOCK, OTHER_PYTHON, PYTHON, RELEASE
from jaxlib_feedstock import ROOT
from jaxlib_feedstock.benchmark import DOWNLOADS, cache_with_only_downloads
from jaxlib_recipe import fetch
from jaxlib_recipe.files import sha256
from mock_index import MockIndex

NEWER = f"{Version(RELEASE).major}.{Version(RELEASE).minor}.{Version(RELEASE).micro + 1}"
USED = {
    ("any", "any"),
    ("linux-64", "any"),
    ("linux-64", PYTHON),
    ("osx-arm64", OTHER_PYTHON),
    ("win-64", OTHER_PYTHON),
}


def renumber(wheel, target):
    with zipfile.ZipFile(wheel) as old, zipfile.ZipFile(target, "w") as new:
        for member in old.infolist():
            content = old.read(member)
            if re.search(r"/(version\.py|METADATA|RECORD)$", member.filename):
                content = content.replace(RELEASE.encode(), NEWER.encode())
            member.filename = member.filename.replace(RELEASE, NEWER)
            new.writestr(member, content, zipfile.ZIP_STORED)


@pytest.mark.sweep
def test_the_tests_pass_after_a_bump(tmp_path):
    checkout = shutil.copytree(
        ROOT, tmp_path / "feedstock", ignore=shutil.ignore_patterns("build_artifacts", ".*_cache")
    )
    cache = cache_with_only_downloads(tmp_path / "cache", set(DOWNLOADS) - {"wheels"})
    index = MockIndex(tmp_path / "index")
    for name, project in LOCK.projects.items():
        for platform, wheels in project.wheels.items():
            for python, wheel in wheels.items():
                path = index.folder / wheel.file.replace(RELEASE, NEWER)
                path.write_text("never opened")
                if (platform, python) in USED or wheel.file == project.floors_from:
                    renumber(fetch.fetch(wheel), path)
                    (cache / "wheels" / sha256(path)[:16]).mkdir(parents=True)
                    (cache / "wheels" / sha256(path)[:16] / path.name).hardlink_to(path)
                index.link(name, path.name, sha256(path))
    with support.serving(index.folder) as url:
        said = support.feedstock(
            "bump", f"--index-url={url}/simple", root=checkout, JAXLIB_FEEDSTOCK_CACHE=cache
        ).stdout
    assert f"linux-64 cuda12 cudnn9.10 wheel: {RELEASE}" in said
    environment = {**os.environ, "JAXLIB_FEEDSTOCK_CACHE": str(cache)}
    pytest_command = (sys.executable, "-m", "pytest", "-n2", f"--basetemp={tmp_path}/inner")
    print(support.run(*pytest_command, cwd=checkout, env=environment).stdout)
