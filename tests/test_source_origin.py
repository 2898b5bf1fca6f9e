"""conda-build runs the source origin on the mock tree. The packages stay in the test's own folders."""

import os
import re
import shutil
import sys
import tarfile
from dataclasses import replace

import pytest
from conda_package_streaming.package_streaming import stream_conda_component

import support
from current import SOURCE_ROWS
from jaxlib_feedstock.building import stage
from jaxlib_recipe import locks
from jaxlib_recipe.files import sha256
from nginx import webdav


class MockRelease:
    """A copy of the feedstock whose 0.10.2 lock pins the mock tree's archive."""

    def __init__(self, checkout, tree, cache, folder):
        self.checkout, self.tree, self.cache, self.folder = checkout, tree, cache, folder
        self.channel = folder / "channel"
        support.use_stored_locks(checkout)
        self.lock()

    def lock(self):
        archive = self.folder / "jax-v0.10.2.tar.gz"
        with tarfile.open(archive, "w:gz") as tar:
            tar.add(self.tree, "jax-jax-v0.10.2")
        lock = locks.load(support.STORED_LOCKS / "0.10.2.yaml")
        lock = replace(lock, source=replace(lock.source, sha256=sha256(archive)))
        (self.checkout / "recipe/releases/0.10.2.yaml").write_text(lock.text())

    def build(self, *words, status=0):
        """A whole new conda-build run. Only Bazel's cache remains from the last."""
        shutil.rmtree(self.cache / "stages", ignore_errors=True)
        options = ("--origin", "source", "--no-test", "--skip-size-check", "--output", self.channel)
        with support.serving(self.folder) as mirror:
            variables = {"JAXLIB_FEEDSTOCK_CACHE": self.cache, "JAXLIB_SOURCE_MIRROR": mirror}
            done = support.feedstock("build", *words, *options, root=self.checkout, status=status, **variables)
        self.log = done.said + "".join(path.read_text() for path in self.cache.glob("stages/*/logs/*"))

    def hit_rate(self):
        counts = re.findall(r"(\d+) ([a-z -]+)", " ".join(re.findall(r"INFO: \d+ process(?:es)?: (.*)", self.log)))
        hits = sum(int(count) for count, kind in counts if "cache hit" in kind)
        return hits / sum(int(count) for count, kind in counts if "internal" not in kind)

    def answer(self, name):
        prefix = support.install(self.folder / name, self.channel, "python 3.12.*", "jaxlib 0.10.2 cpu_*_source_*")
        code = "from jaxlib.xla_client import answer; print(answer())"
        return int(support.in_environment(prefix, "python", "-c", code).stdout)


@pytest.fixture
def release(checkout, mock_tree, clean_cache, tmp_path):
    return MockRelease(checkout, mock_tree, clean_cache, tmp_path)


def test_a_rebuild_comes_from_the_disk_cache_and_a_changed_source_reaches_the_package(release):
    release.build("cpu", "--python", "3.12")
    assert release.hit_rate() == 0
    assert release.answer("before") == 42

    (release.folder / "jax-v0.10.2.tar.gz").unlink()
    release.build("cpu", "--python", "3.12", "--offline")
    assert release.hit_rate() >= 0.95

    support.edit(release.tree / "stubs/xla/compiler.c", "40", "98")
    release.lock()
    release.build("cpu", "--python", "3.12")
    assert 0.9 < release.hit_rate() < 1
    assert release.answer("after") == 100


def test_a_gpu_row_rebuilds_from_an_http_cache_and_its_password_goes_nowhere(release, tmp_path):
    with webdav(tmp_path / "nginx", "builder", "open/sesame") as port:
        cache = ("--bazel-cache", f"http://builder:open%2Fsesame@127.0.0.1:{port}", "--bazel-cache-namespace", "team")
        for rate in (0, 1):
            release.build("cuda13", "--cudnn", "9.20", "--python", "3.12", "--sm", "9.0", *cache)
            assert release.hit_rate() == pytest.approx(rate, abs=0.05)
            assert "sesame" not in release.log
    assert "remote cache hit" in release.log
    assert any((tmp_path / "nginx/store/team/ac").iterdir())
    packages = list(release.channel.glob("*/*.conda"))
    assert any(re.match(r"jaxlib-0.10.2-cuda131_py312_cudnn920_source_h\w+_415\d", path.name) for path in packages)
    for package in packages:
        for part in ("info", "pkg"):
            for tar, member in stream_conda_component(package, component=part):
                assert not member.isfile() or b"sesame" not in tar.extractfile(member).read()


def test_a_source_build_keeps_no_wheel_build_waiting(clean_cache, monkeypatch):
    monkeypatch.setenv("JAXLIB_FEEDSTOCK_CACHE", str(clean_cache))
    with stage.opened("conda-build", SOURCE_ROWS[:1]) as compiling:
        code = "from jaxlib_feedstock.building import stage; from current import CPU\n"
        code += "with stage.opened('conda-build', [CPU]) as other: print(other.root)"
        other = support.run(sys.executable, "-c", code, env=os.environ | {"PYTHONPATH": ":".join(sys.path)}, timeout=60)
    assert other.stdout.strip() not in ("", str(compiling.root))


def test_an_archive_that_differs_from_the_lock_stops_the_build(release):
    with (release.folder / "jax-v0.10.2.tar.gz").open("ab") as archive:
        archive.write(b"\0")
    release.build("cpu", "--python", "3.12", status=1)
    assert "SHA256 mismatch" in release.log
    assert not release.channel.exists()


@pytest.mark.sweep
def test_rocm_builds_for_every_python(release, tmp_path):
    (tmp_path / "mock-rocm/.info").mkdir(parents=True)
    (tmp_path / "mock-rocm/.info/version").write_text("7.2.0\n")
    release.build("rocm7", "--rocm-path", tmp_path / "mock-rocm")
    assert len(list(release.channel.glob("*/jaxlib-0.10.2-rocm7_py3*_source_*"))) == 4
    assert len(list(release.channel.glob("*/jax-rocm7-pjrt-*"))) == 1


@pytest.mark.sweep
@pytest.mark.parametrize(("salt", "cudnn"), [("{host.salt}", b"20"), ("none", b"12")])
def test_only_the_salt_keeps_a_changed_host_package_from_a_stale_result(release, salt, cudnn):
    """Bazel sees the same paths in both builds, and not the headers behind them."""
    support.edit(release.checkout / "recipe/jaxlib_recipe/bazel/plan.py", "{host.salt}", salt)

    def compiled_against():
        (package,) = release.channel.glob("*/jax-cuda13-plugin-*")
        for tar, member in stream_conda_component(package):
            if member.name.endswith("kernel.fatbin"):
                return re.search(rb"cudnn=(\d+)", tar.extractfile(member).read())[1]

    words = ("cuda13", "--cudnn", "9.12", "--python", "3.12", "--sm", "9.0", "--local-cuda")
    release.build(*words)
    assert compiled_against() == b"12"
    release.build(*words)
    assert release.hit_rate() >= 0.95

    support.edit(release.checkout / "recipe/releases/0.10.2.yaml", "'9.12': 9.12.0.46", "'9.12': 9.20.0.48")
    release.build(*words)
    assert compiled_against() == cudnn
