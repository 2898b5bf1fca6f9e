"""The generated workflow's Linux jobs, step by step, with mocks of Docker and of the hosted service."""

import os
import re
import shutil
import sys

import pytest

import mock_service
import support
import workflows
from current import PYTHON, RELEASE
from jaxlib_feedstock import ROOT
from jaxlib_feedstock.toolenvs import conda_forge
from jaxlib_recipe.files import cache_dir

PASSWORD = "hunter2-of-the-cache"
# The runner is not GitHub's, so it keeps its compilers.
LEFT_OUT = "Make room on GitHub's throwaway machine"
NETWORK = r"PIP_.*|.*_CA_BUNDLE|SSL_CERT_.*|(?i:\w+_proxy)|JAXLIB_(PYTHONS|FEEDSTOCK_CACHE|BAZEL_CACHE)"


class Replay:
    def __init__(self, folder, service):
        self.folder, self.log = folder, ""
        self.run = workflows.Run(workflows.load("conda-build.yml"), {"secrets.BINSTAR_TOKEN": mock_service.TOKEN})
        # A mirror's conda-forge-ci-setup may be too old for its newest conda.
        image = ["python 3.12.*", "pip", "conda <25.9", "conda-build", "conda-forge-ci-setup 4.*"]
        conda_forge.install(image, folder / "image")
        (folder / "docker").write_text(f"#!{sys.executable}\n{(ROOT / 'tests/mock_docker.py').read_text()}")
        (folder / "docker").chmod(0o755)
        self.variables = os.environ | service.variables() | {"BINSTAR_TOKEN": "", "IMAGE": str(folder / "image")}
        self.variables |= {"JAXLIB_PYTHONS": PYTHON, "JAXLIB_FEEDSTOCK_CACHE": str(cache_dir())}
        self.variables |= {"JAXLIB_BAZEL_CACHE": f"https://ci:{PASSWORD}@127.0.0.1:1/cache"}
        self.variables["PATH"] = f"{folder}:{os.environ['PATH']}"
        passed = (f"-e {name}" for name in self.variables if re.fullmatch(NETWORK, name))
        self.variables["CONDA_FORGE_DOCKER_RUN_ARGS"] = " ".join(passed)

    def push(self, backends, edit=None):
        """Return the jobs that started, and those that failed."""
        self.run.failed, started = set(), []
        for name, job, entry in self.run.jobs():
            if name == "release" or re.match(rf"linux_64_backend({backends})", entry.get("CONFIG", "")):
                started.append(name)
                self.run.failed |= set() if self.job(job, entry, edit) else {name}
        return started, self.run.failed

    def job(self, job, entry, edit=None):
        known = {f"matrix.{key}": value for key, value in entry.items()} | {"github.sha": "0" * 40}
        known |= {"runner.environment": "github-hosted", "runner.os": "Linux", "github.event.repository.name": "fork"}
        shutil.rmtree(work := self.folder / "home/work", ignore_errors=True)
        for step in (step for step in job["steps"] if self.run.holds(step, **known) and step.get("name") != LEFT_OUT):
            action, given = step.get("uses", ""), step.get("with", {})
            if "checkout" in action:
                shutil.copytree(ROOT / ".scripts", support.copy_of_feedstock(work) / ".scripts")
                support.edit(work / "conda-forge.yml", "level: 22", "level: 3")  # which saves a quarter of an hour
                edit and support.edit(work / edit[0], *edit[1:])
            elif "upload-artifact" in action:
                for path in (
                    p for pattern in self.run.text(given["path"], **known).split() for p in work.glob(pattern)
                ):
                    (kept := self.folder / "artifacts" / entry["CONFIG"] / path.parent.name).mkdir(0o755, True, True)
                    shutil.copy(path, kept)
            elif "download-artifact" in action:
                shutil.copytree(self.folder / "artifacts", work / given["path"])
            else:
                own = {
                    key: self.run.text(one, **known) for key, one in (job.get("env", {}) | step.get("env", {})).items()
                }
                done = support.run("bash", "-ec", step["run"], cwd=work, env=self.variables | own, status=None)
                self.log += done.said
                if done.returncode:
                    print(done.said[-5000:])
                    return False
        return True


@pytest.mark.sweep
def test_the_linux_jobs_replay_through_a_failed_job_and_a_full_quota_to_a_release(tmp_path):
    with mock_service.running(tmp_path / "service") as service:
        replay = Replay(tmp_path, service)
        broken = ("recipe/build.sh", "set -euo pipefail", "echo 'error: broken on purpose'; exit 1")
        assert replay.push("cuda12", broken) == (["build"], {"build"})
        assert "broken on purpose" in replay.log

        service.room = 100e6
        assert replay.push("cpu|cuda12") == (["build", "build", "release"], {"release"})
        assert "check: cuda.compiles" in replay.log
        assert "is full. Remove an old release" in replay.log
        assert (service.views, service.labels) == ([set()], {})

        service.room = 3e9
        assert replay.job(replay.run.workflow["jobs"]["release"], {})  # the owner runs the failed job again
    nothing, whole = service.views
    builds = sorted(name.split("-")[3].split("_")[0] for name in whole if f"/jaxlib-{RELEASE}-" in name)
    assert (nothing, builds) == (set(), ["cpu", "cuda129"])
    assert "A solver gives each kind of machine its build" in replay.log
    assert "Inspecting artifacts" in replay.log
    assert PASSWORD not in replay.log
    assert mock_service.TOKEN not in replay.log
