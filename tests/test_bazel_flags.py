"""What reaches real Bazel, on the mock tree. The tests share one Bazel server."""

import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import support
from current import SOURCE_ROWS
from jaxlib_feedstock import ROOT
from jaxlib_feedstock.benchmark import cache_with_only_downloads
from jaxlib_feedstock.toolenvs import tools
from jaxlib_recipe.bazel import driver
from jaxlib_recipe.bazel.plan import Goal, Host, make_plan
from jaxlib_recipe.bazel.settings import Settings
from jaxlib_recipe.errors import FeedstockError
from jaxlib_recipe.files import digest, sha256
from mock_index import MockIndex
from mock_tree import Driver, actions

MOCK = ROOT / "tests/mock_jax"


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("flags")
    found = Driver(shutil.copytree(MOCK, folder / "jax"), cache_with_only_downloads(folder / "cache"))
    yield found
    found("cpu", "--clean-only")


@pytest.fixture
def bazel(shared):
    yield shared
    shutil.copytree(MOCK, shared.tree, dirs_exist_ok=True, copy_function=shutil.copy)
    (shared.tree / ".bazelrc.user").unlink(missing_ok=True)


def as_the_recipe_does(bazel, monkeypatch, name):
    """The release build of a row, on a machine of the row's platform."""
    row = next(row for row in SOURCE_ROWS if str(row).startswith(name))
    base = bazel.cache / "bazel/trees" / digest(str(bazel.tree))
    machine = Host(platform=row.platform, cores=2, memory_gb=64, cache=bazel.cache, output_base=base, salt="s")
    plan = make_plan(replace(row, pythons=("3.12",)), Settings(skip_size_check=True), machine, Goal(version="0.10.2"))
    program = tools.ensure("bazel", ["bazel >=7.7.0,7.*"])
    monkeypatch.setenv("JAVA_HOME", str(program.prefix / "lib/jvm"))
    driver.build(plan, bazel.tree, bazel=Path(program.program("bazel")), prefix=None)


def test_cuda13_compiles_against_an_nccl_that_has_xlas_header(bazel, monkeypatch):
    as_the_recipe_does(bazel, monkeypatch, "linux-64 cuda13 cudnn9.20")
    seen = bazel.reached_bazel("jax_cuda13_plugin")["repo_env"]
    assert [seen[f"HERMETIC_{name}_VERSION"] for name in ("CUDA", "CUDNN", "NCCL")] == ["13.0.0", "9.20.0", "2.29.3"]
    assert seen["HERMETIC_CUDA_COMPUTE_CAPABILITIES"] == "sm_75,sm_80,sm_90,sm_100,compute_120"


def test_macos_rows_compile_for_the_oldest_macos_that_they_claim(bazel, monkeypatch):
    with pytest.raises(FeedstockError, match="did not make"):  # on Linux, the mock makes a Linux wheel
        as_the_recipe_does(bazel, monkeypatch, "osx-arm64 cpu")
    assert bazel.reached_bazel()["macos"] == "11.0"


def test_each_setting_reaches_bazel_and_the_riskiest_wheel_comes_first(bazel):
    words = ("--sm", "8.0,9.0a", "--no-nccl", "--cpu-baseline", "none", "--debug", "--build-param=--define=mine=1")
    said = bazel("cuda12", *words).said
    seen = bazel.reached_bazel("jax_cuda12_plugin")
    assert seen["repo_env"]["HERMETIC_CUDA_COMPUTE_CAPABILITIES"] == "sm_80,sm_90a,compute_90"
    assert {"no_nccl_support": "true", "mine": "1", "COMPILATION_MODE": "opt"}.items() <= seen["variables"].items()
    assert (seen["copts"], seen["strip"]) == (["-g1"], "never")
    assert b".debug_line" in bazel.file("jaxlib", "_jax.so")
    assert said.index("jax_cuda12_pjrt_wheel up-to-date") < said.index("jaxlib_wheel up-to-date")


def test_the_gpu_compilers_wrapper_gets_our_python(bazel):
    bazel("cuda12")
    assert bazel.file("jax_cuda12_plugin", "kernel.notes").decode().strip() == str(Path(sys.executable).resolve())
    assert str(bazel.tree) not in str(bazel.reached_bazel()["action_env"])  # or no other machine would share results


def test_a_cross_build_is_for_arm_and_only_for_the_cpu(bazel):
    bazel("cpu", "--platform", "linux-aarch64")
    seen = bazel.reached_bazel()
    assert (seen["machine"], seen["variables"]["TARGET_CPU"], seen["copts"]) == ("aarch64", "aarch64", [])
    assert seen["variables"]["ynn_enable_arm64_neonfp8"] == "false"
    assert "Use a linux-aarch64 machine" in bazel("cuda12", "--platform", "linux-aarch64", status=1).stderr


def test_the_users_rc_files_and_variables_change_nothing_of_ours(bazel, tmp_path):
    (tmp_path / ".bazelrc").write_text("build --copt=-DFROM_HOME\n")
    (bazel.tree / ".bazelrc.user").write_text("build --action_env=JAXLIB_HOST_SALT=theirs --define=mine=0\n")
    bazel("cpu", "--build-param=--define=mine=1", HOME=tmp_path, JAXCI_XLA_GIT_DIR=tmp_path)
    seen = bazel.reached_bazel()
    assert (seen["copts"], seen["variables"]["mine"]) == (["-mavx"], "1")
    assert seen["action_env"]["JAXLIB_HOST_SALT"] != "theirs"


@pytest.mark.skipif(Path("/opt/rocm").exists(), reason="this machine has ROCm")
def test_with_no_rocm_on_the_machine_the_toolchain_downloads_one(bazel):
    bazel("rocm7", "--gfx", "942", ROCM_PATH="/absent")
    seen = bazel.reached_bazel("jax_rocm7_plugin")
    assert (seen["repo_env"]["ROCM_PATH"], seen["repo_env"]["TF_ROCM_AMDGPU_TARGETS"]) == ("", "gfx942")


@pytest.mark.parametrize("mode", [(), ("--build-param=--config=bzlmod",)], ids=["WORKSPACE", "bzlmod"])
def test_xla_is_replaced_or_patched_in_both_kinds_of_tree(bazel, tmp_path, mode):
    fork = shutil.copytree(MOCK / "stubs/xla", tmp_path / "rocm-xla")
    support.edit(fork / "compiler.c", "40", "70")
    assert "drops upstream's third_party/xla/upstreams_fix.patch" in bazel("cpu", "--src-xla", fork, *mode).stdout
    assert bazel.answer() == 72
    old, new = "int xla_answer(void) { return 40; }", "int xla_answer(void) { return 50; }"
    (tmp_path / "fix.patch").write_text(f"--- a/compiler.c\n+++ b/compiler.c\n@@ -1 +1 @@\n-{old}\n+{new}\n")
    bazel("cpu", "--xla-patch", tmp_path / "fix.patch", *mode)
    assert bazel.answer() == 52


def test_an_override_that_has_no_effect_stops_the_build(bazel, tmp_path):
    fork = shutil.copytree(MOCK / "stubs/xla", tmp_path / "xla")
    done = bazel("cpu", "--src-xla", fork, f"--build-param=--override_repository=xla={MOCK}/stubs/xla", status=1)
    assert f"and not from {fork}" in done.stderr
    assert not actions(done.said, "local")


def test_every_target_is_fetched_and_analysed_before_any_compiling(bazel):
    support.edit(bazel.tree / "jaxlib/tools/BUILD", '"//jaxlib:kernel"', '"//jaxlib:gone"')
    done = bazel("cuda12", status=1)
    assert "nothing was compiled" in done.stderr
    assert not actions(done.said, "local")


def test_what_upstream_would_refuse_later_is_refused_at_once(bazel):
    assert "does not suit" in bazel("cuda13", "--sm", "100f", status=2).stderr
    done = bazel("cpu", "--python", "3.12", "--python", "3.10", status=1)
    assert "no build/requirements_lock file for Python 3.10. Choose with --python. Valid: 3.11" in done.stderr
    assert not actions(done.said, "local")


def test_an_old_wheel_does_not_pass_for_a_new_one(bazel):
    bazel("cpu")
    support.edit(bazel.tree / "jaxlib/tools/BUILD", 'project = "jaxlib"', 'project = "renamed"')
    assert "build.py succeeded and did not make jaxlib-0.10.2" in bazel("cpu", status=1).stderr


def test_offline_needs_no_index_for_pythons_packages(bazel, tmp_path):
    index = MockIndex(tmp_path / "index")
    words, variables = ("cpu", "--python", "3.12", "--python", "3.13"), {"MOCK_HERMETIC_PYTHON": sys.executable}
    with support.serving(index.folder) as url:
        for minor in ("12", "13"):
            index.wheel("helper", f"1.{minor}", "py3-none-any")
            (wheel,) = index.folder.glob(f"helper-1.{minor}-*")
            lock = f"--index-url {url}/simple\nhelper==1.{minor} --hash=sha256:{sha256(wheel)}\n"
            (bazel.tree / f"build/requirements_lock_3_{minor}.txt").write_text(lock)
        bazel(*words, **variables)
    bazel(*words, "--offline", "--clean", **variables)
    assert len(list(bazel.tree.glob(".feedstock/dist/*.whl"))) == 2
