"""A user's shell, in which the doctor is asked and its fixes are typed as they stand."""

import json
import os
import shlex
import subprocess

import solvers
import support
from current import PYTHON

DONE = "the shell's status is"


def failing(checks):
    return {name for name, check in checks.items() if check["status"] == "fail"}


class Shell:
    """Its variables, limits and folder last from one command to the next. `home/machine` is a mock of /."""

    def __init__(self, prefix, home):
        self.prefix, self.home, self.machine = prefix, home, home / "machine"
        env = solvers.environment(home) | {"JAX_PLATFORMS": "cpu", "TPU_SKIP_MDS_QUERY": "1"}
        tools = (prefix / "bin", support.conda_tools().prefix / "condabin", solvers.others().prefix / "bin")
        env["PATH"] = os.pathsep.join([*map(str, tools), os.defpath])
        for name in ("PYTHONNOUSERSITE", "CONDA_OVERRIDE_CUDA", "LD_LIBRARY_PATH", "CUDA_ROOT", "CUDA_VISIBLE_DEVICES"):
            env.pop(name, None)
        (home / "work").mkdir(exist_ok=True)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        self.bash = subprocess.Popen(["bash"], env=env, cwd=home / "work", text=True, **pipes)

    def __call__(self, command, status=0):
        print(f"$ {command}")
        self.bash.stdin.write(f'eval {shlex.quote(command)} </dev/null; printf "\\n{DONE} %s\\n" $?\n')
        self.bash.stdin.flush()
        said = ""
        while not (line := self.bash.stdout.readline()).startswith(DONE):
            assert line, said
            said += line
        self.status = int(line.removeprefix(DONE))
        assert status in (None, self.status), said
        return said[:-1]

    def close(self):
        self.bash.communicate()

    def export(self, **variables):
        self(" ".join(["export", *(f"{name}={shlex.quote(str(value))}" for name, value in variables.items())]))

    def on_machine(self, files):
        for name, content in files.items():
            (self.machine / name).parent.mkdir(parents=True, exist_ok=True)
            (self.machine / name).write_text(content)

    def doctor(self, *words, program="jaxlib-doctor"):
        if self.machine.exists():
            code = f"import pathlib, jaxlib_doctor.cli as c; exit(c.main(pathlib.Path({str(self.machine)!r})))"
            program = shlex.join(["python", "-P", "-c", code])
        said = self(f"{program} --json {' '.join(words)}", status=None)
        print(said)
        checks = {check["name"]: check for check in json.loads(said)["checks"]}
        assert json.loads(said)["ok"] == (self.status == 0) == (not failing(checks))
        assert all(check["fix"] for check in checks.values() if check["status"] in ("fail", "warn"))
        return checks

    def cured(self, name, *words, status="fail", then=(), **options):
        """The check is the only fault, and its fix removes it. `then` may fail after it, since hardware is mocked."""
        checks = self.doctor(*words, **options)
        assert (checks[name]["status"], failing(checks) - {name, *(then if status == "warn" else ())}) == (
            status,
            set(),
        )
        self(checks[name]["fix"])
        after = self.doctor(*words, **options)
        assert failing(after) <= set(then)
        assert name not in after or after[name]["status"] in ("ok", "skip")
        return checks[name]


def made_by(tool, home, channel, *specs, driver=""):
    """A shell with a new environment. Only pixi's remembers the channel."""
    prefix = home / (".pixi/envs/default" if tool == "pixi" else "env")
    shell = Shell(prefix, home)
    words = [tool, "create", "-y", "-p", str(prefix), *support.channels(channel)]
    if tool == "pixi":
        words = ["pixi", "add", "--manifest-path", str(solvers.pixi_workspace(home, channel, driver))]
    shell(f"CONDA_OVERRIDE_CUDA={driver} {shlex.join([*words, f'python={PYTHON}', 'jax', *specs])}")
    return shell


def amd_machine(*targets):
    """The kernel's files, with the CPU as node 0. `targets` are as it gives them: 90012 is gfx90c."""
    nodes = "sys/class/kfd/kfd/topology/nodes"
    files = {f"{nodes}/{n}/properties": f"gfx_target_version {target}\n" for n, target in enumerate((0, *targets))}
    return {**files, "dev/kfd": ""}


def pci_device(vendor, device, kind):
    return {
        f"sys/bus/pci/devices/0000:00:04.0/{name}": f"{value}\n"
        for name, value in (("vendor", vendor), ("device", device), ("class", kind))
    }
