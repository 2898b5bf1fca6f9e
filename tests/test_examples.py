"""The packages that other projects build on."""

import json
import os
import re
import shutil

import pytest

import support
from current import RELEASE
from jaxlib_feedstock import ROOT
from jaxlib_feedstock.channels.archives import read_info


def test_rust_loads_the_pjrt_library_with_no_python(channel, tmp_path):
    prefix = support.install(tmp_path / "env", channel, "jax-cuda12-pjrt", "rust", "pkg-config")
    assert "python" not in support.installed(prefix)
    project = shutil.copytree(ROOT / "examples/rust-pjrt", tmp_path / "project")
    build = ("build", "--offline", "--manifest-path", project / "Cargo.toml")
    support.in_environment(prefix, "cargo", *build, PATH=f"{prefix}/bin:{os.defpath}", CARGO_HOME=tmp_path)
    printed = support.run(project / "target/debug/pjrt-version", env={}).stdout
    assert int(re.fullmatch(r"PJRT API 0\.(\d+)\n", printed)[1]) > 70


def test_pkg_config_finds_the_ffi_headers(channel, tmp_path):
    prefix = support.install(tmp_path / "env", channel, "jaxlib-dev", "pkg-config")
    flags = support.in_environment(prefix, "pkg-config", "--cflags", "jaxlib").stdout.split()
    support.run("g++", "-std=c++17", "-fsyntax-only", *flags, ROOT / "examples/custom-call/axpy.cc")


@pytest.mark.sweep
def test_a_downstream_recipe_gets_its_pin_and_its_custom_call_runs(channel, tmp_path):
    words = ("build", ROOT / "examples/custom-call", *support.channels(channel), "--croot", tmp_path)
    assert "axpy gives [1.0, 3.0, 5.0, 7.0]" in support.conda(*words).said
    (package,) = tmp_path.glob("linux-64/jax-axpy-*.conda")
    assert (
        f"jaxlib >={RELEASE},{'.'.join(RELEASE.split('.')[:2])}.*"
        in json.loads(read_info(package, "index.json")["index.json"])["depends"]
    )
