"""The plan is a pure value, so these need no Bazel and no source tree."""

import re
import shlex
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from packaging.version import Version

from current import SOURCE_ROWS
from jaxlib_feedstock.selection import select
from jaxlib_recipe import rows
from jaxlib_recipe.bazel.plan import Goal, Host, make_plan, quote
from jaxlib_recipe.bazel.settings import Settings
from jaxlib_recipe.errors import UsageError
from mock_driver import mock_driver
from support import feedstock

HOST = Host(platform="linux-64", cores=64, memory_gb=40, cache=Path("/c"), output_base=Path("/o"), salt="s")


def row_of(backend, platform="linux-64"):
    return select([backend], origin="source", platform=platform)[0]


def targets_of(typed, row):
    return row.backend.source_rules(row).targets(Settings(sm=typed, gfx=typed))


def id_of(backend, settings):
    return row_of(backend).backend.source_rules(row_of(backend)).settings_id(settings)


def plan_of(backend="cuda12", **settings):
    return make_plan(row_of(backend), Settings(**settings), HOST, Goal(version="0.10.2"))


@pytest.mark.parametrize("row", SOURCE_ROWS, ids=str)
def test_every_source_row_builds_each_wheel_once_in_one_configuration(row):
    plan = make_plan(row, Settings(), replace(HOST, platform=row.platform), Goal(version=row.lock.version))
    expected = [name for call in plan.calls for name in call.expected]
    per_python, shared = (2, 1) if row.backend.plugin else (1, 0)
    assert len(set(expected)) == len(expected) == per_python * len(row.pythons) + shared
    assert all(f"-{row.lock.version}-" in name for name in expected)
    differing = set.union(*(set(call.arguments) ^ set(plan.calls[0].arguments) for call in plan.calls))
    assert {word.partition("=")[0] for word in differing} <= {"--python_version", "--wheels"}
    assert "--bazel_options=--repo_env=ML_WHEEL_TYPE=release" in plan.calls[0].arguments


@pytest.mark.parametrize("row", [row for row in SOURCE_ROWS if row.cudnn], ids=str)
def test_run_pins_are_not_below_what_bazel_compiles_against(row):
    arguments = make_plan(row, Settings(), HOST, Goal(version="0")).calls[0].arguments
    compiled = dict(word.split("=") for word in arguments if re.match(r"--\w+_version=", word))
    toolkit = row.lock.toolkits[row.backend.name]
    assert Version(toolkit.cudnn[row.cudnn]) >= Version(compiled["--cudnn_version"])
    assert compiled["--cudnn_version"].startswith(f"{row.cudnn}.")
    assert Version(toolkit.pins["nccl"]) >= Version(compiled["--nccl_version"])
    assert Version(compiled["--cuda_version"]).release[:2] <= Version(row.backend.toolkit).release


@pytest.mark.parametrize("typed", ["8.0,9.0a", "sm_80,sm_90a", "90a 80", " SM80; 9.0A, 80,", "compute_80,90a"])
def test_targets_read_as_people_type_them(typed):
    assert targets_of(typed, row_of("cuda12")) == ["80", "90a", "90"]


@pytest.mark.parametrize(("backend", "typed"), [("cuda13", "7.0"), ("cuda12", "87"), ("cuda12", "80a"), ("rocm7", "1")])
def test_a_target_that_does_not_suit_is_refused_with_the_valid_ones(backend, typed):
    with pytest.raises(UsageError, match=r"does not suit.*Valid: \w+, "):
        targets_of(typed, row_of(backend))


def test_all_depends_on_the_cuda_version_and_the_architecture():
    assert "50" in targets_of("all", row_of("cuda12"))
    assert "50" not in targets_of("all", row_of("cuda13"))
    assert "110" not in targets_of("all", row_of("cuda13"))
    assert "110" in targets_of("all", row_of("cuda13", "linux-aarch64"))


def test_local_asks_the_driver(tmp_path):
    words = ("build", "cuda12", "--origin", "source", "--sm", "local", "--dry-run")
    assert "targets: 86 90" in feedstock(*words, **mock_driver(tmp_path, "12.9", 90, 86)).stdout
    assert "no such GPU" in feedstock(*words, status=2, **mock_driver(tmp_path, "12.9")).stderr


def test_jobs_follow_the_memory():
    assert "--jobs=18" in plan_of().flags
    assert "--jobs=4" in plan_of(memory=8).flags
    assert "--jobs=200" in plan_of(remote_executor="grpc://127.0.0.1:1").flags


@pytest.mark.parametrize(
    "change",
    [
        {"sm": "80"},
        {"cpu_baseline": "none"},
        {"cpu_baseline": "native"},
        {"debug": True},
        {"nccl": False},
        {"local_cuda": True},
        {"build_param": ("--copt=-O1",)},
    ],
)
def test_a_setting_that_changes_the_binary_changes_the_hash(change):
    assert id_of("cuda12", Settings(**change)) != id_of("cuda12", Settings())
    changed, default = plan_of(**change), plan_of()
    assert (changed.flags, changed.calls) != (default.flags, default.calls)


def test_the_machines_own_rocm_changes_the_hash(tmp_path):
    (tmp_path / ".info").mkdir()
    row = row_of("rocm7")
    rules = replace(row.backend, system_root=str(tmp_path)).source_rules(row)
    for version, is_default in (("6.4.0", True), ("7.2.0", False)):
        (tmp_path / ".info/version").write_text(version)
        assert (rules.settings_id(rules.found_here(Settings())) == rows.DEFAULT_ID) == is_default


def test_other_settings_leave_the_hash():
    settings = Settings(jobs=3, memory=9, bazel_cache="/x", offline=True, sm="12.0,100,90,80,70,60,50")
    assert id_of("cuda12", settings) == rows.DEFAULT_ID


def test_the_hash_follows_the_content_of_xla_and_its_patches(tmp_path):
    (tmp_path / "xla").mkdir()
    (tmp_path / "elsewhere").mkdir()
    for link, target in (("linked", "../elsewhere"), ("loop", "."), ("up", ".."), ("bazel-out", "/")):
        (tmp_path / "xla" / link).symlink_to(target)
    files, seen = [tmp_path / "xla" / "a.cc", tmp_path / "elsewhere" / "b.cc", tmp_path / "fix.patch"], set()
    for path in files:
        path.write_text("before")
    settings = Settings(src_xla=str(tmp_path / "xla"), xla_patch=(str(files[2]),))
    for path in [None, *files]:
        if path:
            path.write_text("after")
        seen.add(id_of("cpu", settings))
    assert len(seen) == 4


@given(st.text().filter(str.isprintable))
def test_what_a_user_types_stays_one_word_of_the_rc_file_and_off_the_command_line(text):
    plan = plan_of(build_param=(f"--copt={text}",), repository_cache=f"/{text}", src_xla=f"/{text}")
    assert plan.calls == plan_of().calls
    assert shlex.split(quote(text)) == [text]
    assert len(plan.rc.splitlines()) == len(plan.flags) + 2


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"build_param": ("--copt=x\nbuild --evil",)}, "one line"),
        ({"build_param": ("--x=" + "y" * 5000,)}, "at most 4096"),
        ({"build_param": ("--repo_env=HERMETIC_PYTHON_VERSION=3.9",)}, "does not set"),
        ({"build_param": ("--remote_cache=http://me:secret@127.0.0.1",)}, "credentials"),
        ({"bazel_cache": "ftp://me:secret@127.0.0.1"}, "http://"),
        ({"bazel_cache": "http://me:secret/x@127.0.0.1"}, "Percent-encode"),
        ({"bazel_cache": "http://127.0.0.1", "remote_executor": "grpc://127.0.0.1"}, "HTTP cache"),
        ({"bazel_cache_namespace": "../up"}, "letters"),
        ({"remote_property": ("pool",), "remote_executor": "grpc://127.0.0.1"}, "NAME=VALUE"),
        ({"remote_property": ("pool=large",)}, "Add --remote-executor"),
        ({"jobs": 0}, "1 or more"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(UsageError, match=message) as refusal:
        plan_of(**settings)
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    ("cache", "flags"),
    [
        ("/disk", {"--disk_cache=/disk/team"}),
        ("https://me:secret@127.0.0.1/c/", {"--remote_cache=https://127.0.0.1/c/team"}),
        ("grpcs://me:secret@127.0.0.1:9", {"--remote_cache=grpcs://127.0.0.1:9", "--remote_instance_name=team"}),
    ],
)
def test_caches_take_a_namespace_and_hide_credentials(cache, flags):
    plan = plan_of(bazel_cache=cache, bazel_cache_namespace="team")
    assert flags <= set(plan.flags)
    assert "secret" not in str(plan)


@pytest.mark.parametrize("command", [("build", "--origin", "source"), ("bazel", "--src-jax", "/absent")])
def test_a_dry_run_needs_no_tree_and_writes_nothing(command, clean_cache):
    before = set(clean_cache.iterdir())
    printed = feedstock(*command, "rocm7", "--gfx", "942", "--dry-run", JAXLIB_FEEDSTOCK_CACHE=clean_cache).stdout
    assert "targets: gfx942" in printed
    assert 'build:feedstock "--repo_env=TF_ROCM_AMDGPU_TARGETS=gfx942"' in printed
    assert "python build/build.py build --wheels=jax-rocm-pjrt,jax-rocm-plugin,jaxlib" in printed
    assert set(clean_cache.iterdir()) == before
