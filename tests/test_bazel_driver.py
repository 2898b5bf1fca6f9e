"""`bazel`, with real Bazel on the mock tree."""

import re
import shutil
import sys
from pathlib import Path

import pytest

from current import SOURCE_ROWS
from jaxlib_feedstock import ROOT
from jaxlib_feedstock.toolenvs import tools
from jaxlib_recipe.bazel import driver, preflight
from jaxlib_recipe.bazel.plan import Goal, Host, make_plan
from jaxlib_recipe.bazel.settings import Settings
from jaxlib_recipe.errors import FeedstockError
from mock_tree import actions
from support import edit, feedstock, run, snapshot

NASTY = "a b'c\"d$(touch ran)`touch ran`#\\"


def test_a_second_python_compiles_nothing_shared_and_cleaning_restores_the_tree(bazel, mock_tree, tmp_path):
    (mock_tree / ".jax_configure.bazelrc").write_text("# the user's own\n")
    (mock_tree / "bazel-notes").write_text("the user's own")
    before = snapshot(mock_tree)
    done = bazel("cuda12", "--python", "3.12", "--python", "3.14t", "--output", tmp_path / "wheels")
    assert sorted(path.name.removesuffix("-manylinux_2_27_x86_64.whl") for path in (tmp_path / "wheels").iterdir()) == [
        "jax_cuda12_pjrt-0.10.2.dev0+selfbuilt-py3-none",
        "jax_cuda12_plugin-0.10.2.dev0+selfbuilt-cp312-cp312",
        "jax_cuda12_plugin-0.10.2.dev0+selfbuilt-cp314-cp314t",
        "jaxlib-0.10.2.dev0+selfbuilt-cp312-cp312",
        "jaxlib-0.10.2.dev0+selfbuilt-cp314-cp314t",
    ]
    first, _, _, *second_python = actions(done.said, "local")
    assert first > 40
    assert second_python == [1, 3]  # the plugin's wheel; the extension's compile, link and wheel

    bazel("cpu", "--clean-only")
    assert snapshot(mock_tree) == before
    assert not any(path.is_symlink() for path in mock_tree.iterdir())


def test_xla_can_be_patched_or_replaced_and_odd_paths_stay_text(bazel, mock_tree, tmp_path):
    odd = tmp_path / NASTY
    odd.mkdir()
    old, new = "int xla_answer(void) { return 40; }", "int xla_answer(void) { return 50; }"
    (odd / "fix.patch").write_text(f"--- a/compiler.c\r\n+++ b/compiler.c\r\n@@ -1 +1 @@\r\n-{old}\r\n+{new}\r\n")
    caches = ("--bazel-cache", odd / "actions", "--repository-cache", odd / "repositories", "--offline")
    for _ in range(2):  # the second run must patch the original again
        bazel("cpu", "--xla-patch", odd / "fix.patch", f"--build-param=--define=note={NASTY}", *caches)
        assert bazel.answer() == 52
    assert any((odd / "actions").iterdir())

    fork = shutil.copytree(mock_tree / "stubs/xla", odd / "xla")
    edit(fork / "compiler.c", "40", "70")
    before = snapshot(fork)
    bazel("cpu", "--src-xla", fork)
    assert bazel.answer() == 72
    assert "does not apply" in bazel("cpu", "--src-xla", fork, "--xla-patch", odd / "fix.patch", status=1).stderr
    assert snapshot(fork) == before
    assert not [*tmp_path.rglob("ran"), *ROOT.glob("ran")]


def test_a_source_tree_at_an_odd_path_is_refused(mock_tree, tmp_path):
    done = feedstock("bazel", "cpu", "--src-jax", mock_tree.rename(tmp_path / NASTY), status=1)
    assert "Move it to a path of letters" in done.stderr
    assert not [*tmp_path.rglob("ran"), *ROOT.glob("ran")]


@pytest.mark.sweep
def test_wheels_and_editable_folders_install_into_the_current_environment(mock_tree, tmp_path, clean_cache, bazel):
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    python = tmp_path / "venv/bin/python"
    command = ("env", f"JAXLIB_FEEDSTOCK_CACHE={clean_cache}", python, ROOT / "scripts/feedstock", "bazel", "cuda13")
    ask = (python, "-c", "from jaxlib import xla_client as x; print(x.answer(), x.__file__)")
    for more, expected in (((), r"42 .*site-packages"), (("--editable",), r"43 .*\.feedstock/dist")):
        run(*command, "--src-jax", mock_tree, "--skip-size-check", "--install", "--jaxlib-only", *more)
        assert re.match(expected, run(*ask, cwd=tmp_path).stdout)
        (mock_tree / "jaxlib/extension.c").write_text((mock_tree / "jaxlib/extension.c").read_text().replace("2", "3"))
    assert [path.name for path in (mock_tree / ".feedstock/dist").iterdir()] == ["jaxlib"]


@pytest.mark.parametrize(
    ("backend", "expected"),
    [("cuda12", b"cuda=12090 cudnn=10 nccl=2;"), ("cuda13", b"cuda=13010 cudnn=12 nccl=2;")],
)
@pytest.mark.sweep
def test_local_cuda_compiles_a_kernel_from_condas_files_alone(bazel, mock_tree, backend, expected):
    bazel(backend, "--local-cuda", "--sm", "8.0")
    assert expected in bazel.file(f"jax_{backend}_plugin", "kernel.fatbin")
    headers = bazel.file(f"jax_{backend}_plugin", "kernel.notes").decode().split()
    of_cuda = [Path(name).resolve() for name in headers if re.search(r"/(cuda_\w+|cudnn\w*|nccl|host_\w+)\.h$", name)]
    assert len(of_cuda) > 5
    assert all("/tools/cuda-" in str(path) for path in of_cuda)


@pytest.mark.parametrize(
    ("file", "old", "new", "words", "message"),
    [
        (".bazelversion", "7.7.0", "none", (), "names no X.Y.Z version. Restore it"),
        ("build/build.py", '"--cudnn_version"', '"--dnn_version"', (), "no option --cudnn_version. Build a release"),
        ("build/build.py", '"jax-cuda-pjrt", ', "", (), "build.py refuses the plan"),
        (".bazelrc", "common:debug_symbols", "common:dbg", ("--debug",), "define no config debug_symbols"),
        (".bazelrc", "common:cuda12", "common:cuda_12", (), "define no config cuda12"),
        (".bazelrc", "opt", "opt", ("--build-param=--no_such_flag",), "Bazel refuses a flag. Correct --build-param"),
    ],
)
def test_the_preflight_stops_before_any_compiling(bazel, mock_tree, file, old, new, words, message):
    edit(mock_tree / file, old, new)
    done = bazel("cuda12", *words, status=1)
    assert message in done.stderr
    assert "Bazel is building" not in done.stdout


def test_a_bazel_that_does_not_fit_the_tree_is_named(mock_tree):
    (mock_tree / ".feedstock").mkdir()
    (mock_tree / ".feedstock/bazel").symlink_to(real_bazel().prefix / "bin/bazel-real")
    (mock_tree / ".bazelversion").write_text("\ufeff8.7.0\r\n")
    with pytest.raises(FeedstockError, match=r"needs Bazel 8\.7\.0 or a later 8\.x, and this is bazel 7\.7"):
        preflight.check_tree([plan_on(SOURCE_ROWS[0], mock_tree)], mock_tree)


def real_bazel():
    return tools.ensure("bazel", ["bazel >=7.7.0,7.*"])


def plan_on(row, folder, *, platform=None, memory=64, **settings):
    machine = Host(
        platform=platform or row.platform, cores=2, memory_gb=memory, cache=folder, output_base=folder / "out", salt="s"
    )
    return make_plan(row, Settings(**settings), machine, Goal(version=row.lock.version))


def test_a_machine_that_cannot_do_it_is_named(tmp_path, monkeypatch):
    cpu, rocm, mac = (next(r for r in SOURCE_ROWS if word in str(r)) for word in ("cpu", "rocm7", "osx-64"))
    (tmp_path / ".info").mkdir()
    (tmp_path / ".info/version").write_text("6.4.1\n")
    usage = shutil.disk_usage(tmp_path)
    for free, plan, message in (
        (20, plan_on(cpu, tmp_path), "20 GB free, and this build needs about 30. Free some space"),
        (99, plan_on(cpu, tmp_path, memory=4), "4 GB of memory, and needs about 8. Raise --memory"),
        (99, plan_on(cpu, tmp_path, memory=4, remote_executor="grpc://127.0.0.1:9"), "4 GB of memory"),
        (99, plan_on(rocm, tmp_path, rocm_path=str(tmp_path)), "holds ROCm 6.4.1.*--rocm-path"),
        (99, plan_on(mac, tmp_path, platform="linux-64"), "Use a osx-64 machine"),
    ):
        monkeypatch.setattr(shutil, "disk_usage", lambda _, free=free: usage._replace(free=free * 10**9))
        with pytest.raises(FeedstockError, match=message):
            preflight.check_machine(plan)
    preflight.check_machine(plan_on(cpu, tmp_path))


def test_real_bazel_accepts_the_flags_of_every_source_row(mock_tree, tmp_path):
    remote = {"bazel_cache": "grpc://a:b@127.0.0.1:9", "remote_executor": "grpcs://127.0.0.1:9", "offline": True}
    plans = [plan_on(row, tmp_path) for row in SOURCE_ROWS]
    plans.append(plan_on(SOURCE_ROWS[1], tmp_path, debug=True, local_cuda=True, bazel_cache_namespace="n", **remote))
    driver.rehearse(plans, mock_tree, bazel=tools.bazel("7.7.0"))
    with pytest.raises(FeedstockError, match="Bazel refuses a flag"):
        driver.rehearse(
            [plan_on(SOURCE_ROWS[0], tmp_path, build_param=("--jobz=1",))], mock_tree, bazel=tools.bazel("7.7.0")
        )
