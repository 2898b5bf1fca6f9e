"""What the workflows would do, by reading them; and the script that opens the bump's pull request."""

import copy
import os
import re

import pytest

import support
import workflows
from current import ROWS, SOURCE_ROWS
from jaxlib_feedstock import ROOT
from jaxlib_feedstock.rendering import variants
from workflows import Run, runner_of

BUILD = workflows.load("conda-build.yml")
EVERY = {path.name: workflows.load(path.name) for path in ROOT.glob(".github/workflows/*")}
SET_UP = {"secrets.BINSTAR_TOKEN": "token", "secrets.BUMP_TOKEN": "token", "vars.SOURCE_JOBS": "all"}
DESTRUCTIVE = r"\bsudo\b|\brm -|\.scripts|docker|brew|free-disk"


def started(workflow, failed=(), **context):
    return list(Run(workflow, context, set(failed)).jobs())


def names(jobs):
    return {name for name, _, _ in jobs}


def harms(workflow):
    """What could happen on a self-hosted runner. Anyone may open a pull request, also from a branch named main."""
    found = [event for event in ("pull_request_target", "workflow_run", "issue_comment") if event in workflow[True]]
    for event in workflow[True]:
        run = Run(workflow, SET_UP | {"github.event_name": event})
        for name, job, entry in run.jobs():
            own = "self-hosted" in runner_of(job, entry)
            found += [f"{name} runs pull requests"] if own and event == "pull_request" else []
            for system in ("Linux", "macOS", "Windows"):  # whatever its labels, an owner's runner may take a job
                machine = {"runner.environment": "self-hosted", "runner.os": system}
                steps = (f"{step.get('run')} {step.get('uses')}" for step in job["steps"] if run.holds(step, **machine))
                found += [f"{name}: {step}" for step in steps if re.search(DESTRUCTIVE, step)]
    return found


@pytest.mark.parametrize("name", EVERY)
def test_nothing_destructive_and_no_pull_request_runs_on_an_owners_machine(name):
    assert harms(EVERY[name]) == []


def test_that_test_notices_both():
    broken = copy.deepcopy(BUILD)
    del broken["jobs"]["source-linux-64"]["if"]
    assert harms(broken) == ["source-linux-64 runs pull requests"]
    del broken["jobs"]["build"]["steps"][0]["if"]
    assert "build: sudo rm -rf" in harms(broken)[0]


def test_a_forks_first_push_builds_the_wheel_rows_on_hosted_runners_and_uploads_nothing():
    jobs = started(BUILD)
    configs = dict(zip(variants.config_names(ROWS), ROWS, strict=True))
    assert names(jobs) == {"settings", "build", "build-on-request"}
    assert {entry["CONFIG"] for _, _, entry in jobs if entry} == {
        n for n, r in configs.items() if r.origin == "wheel" and not r.backend.terms
    }
    assert not [job for _, job, entry in jobs if "self-hosted" in runner_of(job, entry)]
    assert all(job["env"]["UPLOAD_PACKAGES"] == "False" for _, job, entry in jobs if entry)
    assert names(started(EVERY["bump.yml"])) == {"settings"}
    assert "bump" in names(started(EVERY["bump.yml"], **SET_UP))


def test_one_setting_turns_on_every_source_row():
    jobs = started(BUILD, **{"vars.SOURCE_JOBS": "all"})
    built = {
        (name.removeprefix("source-"), backend)
        for name, job, _ in jobs
        for words in re.findall(r"feedstock build ([\w ]+) --origin source", str(job))
        for backend in words.split()
    }
    assert built == {(row.platform, row.backend.name) for row in SOURCE_ROWS}
    assert names(started(BUILD, **{"vars.SOURCE_JOBS": "linux-64"})) - names(started(BUILD)) == {"source-linux-64"}


def test_a_release_waits_for_the_wheel_rows_and_for_neither_rocm_nor_source():
    assert "release" not in names(started(BUILD, ["build"], **SET_UP))
    assert "release" in names(started(BUILD, BUILD["jobs"].keys() - {"settings", "build"}, **SET_UP))
    assert "release" not in names(started(BUILD, **SET_UP, **{"github.event_name": "pull_request"}))
    assert "rocm" not in str(BUILD["jobs"]["build"])


def test_what_is_built_only_by_name_is_tested_and_not_uploaded():
    assert [name for name, job in BUILD["jobs"].items() if "oneapi" in str(job)] == ["build-on-request"]
    releases = {entry["release"] for name, _, entry in started(BUILD, **SET_UP) if name == "release-on-request"}
    assert releases == {row.lock.version for row in ROWS if row.backend.vendor == "rocm" and row.origin == "wheel"}


def test_conda_smithys_scripts_get_no_secret_and_the_recipe_prints_none():
    assert not [name for name, job in BUILD["jobs"].items() if ".scripts" in str(job) and "secrets." in str(job)]
    assert not re.search(r"- (JAXLIB_BAZEL_CACHE|PIP_\w+)", (ROOT / "recipe/meta.yaml").read_text())


def test_pull_requests_run_the_tests():
    ((_, job, _),) = started(EVERY["tests.yml"], **{"github.event_name": "pull_request"})
    assert "pull_request" in EVERY["tests.yml"][True]
    assert job["steps"][-1] == {"run": ".ci/run"}


# A mock of GitHub's client, from its manual. It keeps one pull request, in the file `state`.
MOCK_GH = """#!/bin/sh
case "$*" in
  "pr create"*) [ -z "$OUTAGE" ] && git rev-parse origin/bump > "$HOME/state" && echo created ;;
  "pr edit 7"*) git rev-parse origin/bump > "$HOME/state" && echo edited ;;
  *headRefOid*) [ ! -e "$HOME/state" ] || cat "$HOME/state" ;;
  *number*) [ ! -e "$HOME/state" ] || echo 7 ;;
esac
"""


def test_the_bump_recovers_when_the_push_worked_and_the_pull_request_did_not(tmp_path):
    (tmp_path / "gh").write_text(MOCK_GH)
    (tmp_path / "gh").chmod(0o755)
    (tmp_path / "report").write_text("locking 9.0.0\n")
    variables = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "HOME": str(tmp_path)}
    support.run("git", "init", "-q", "-b", "main", tmp_path / "origin", env=variables)
    author = ("-c", "user.name=test", "-c", "user.email=test@example.org")
    support.run("git", *author, "commit", "--allow-empty", "-m", "start", cwd=tmp_path / "origin", env=variables)

    def bump(lock, status=0, **more):
        clone = tmp_path / f"clone{len(list(tmp_path.glob('clone*')))}"
        support.run("git", "clone", "-q", tmp_path / "origin", clone, env=variables)
        if lock:
            (clone / "lock").write_text(lock)
        script = ROOT / ".ci/open-pull-request"
        return support.run(script, tmp_path / "report", cwd=clone, env=variables | more, status=status).stdout

    assert bump("") == ""
    bump("9.0.0", status=1, OUTAGE="1")
    assert [bump("9.0.0"), bump("9.0.0"), bump("9.0.1")] == ["created\n", "", "edited\n"]
