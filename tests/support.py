"""Running the real tool, the real solvers and the packages that they install."""

import contextlib
import functools
import http.server
import json
import os
import shutil
import subprocess
import sys
import threading

import yaml

from jaxlib_feedstock import ROOT
from jaxlib_feedstock.channels.archives import read_info
from jaxlib_feedstock.toolenvs import tools
from jaxlib_recipe.backends import catalog
from jaxlib_recipe.checks.mock_libraries import write_libraries
from jaxlib_recipe.files import sha256

STORED_LOCKS = ROOT / "tests" / "stored_locks"
NO_ACTIVATION = {"PATH": os.defpath, "JAX_PLATFORMS": "cpu", "TPU_SKIP_MDS_QUERY": "1"}


def run(*command, status=0, **options):
    """Both streams are in `.said`. `status=None` accepts any."""
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, stdin=subprocess.DEVNULL, **options)
    done.said = done.stdout + done.stderr
    assert status in (None, done.returncode), f"{command} exited with {done.returncode}:\n{done.said[-6000:]}"
    return done


def feedstock_command(*words, root=ROOT):
    return [sys.executable, str(root / "scripts" / "feedstock"), *map(str, words)]


def feedstock(*words, root=ROOT, status=0, **variables):
    environment = {**os.environ, **{name: str(value) for name, value in variables.items()}}
    done = run(*feedstock_command(*words, root=root), status=status, env=environment, cwd=root)
    assert "Traceback" not in done.said, done.said
    return done


def unprivileged(*command):
    """Root ignores permissions, unless it gives up its capabilities."""
    return ["setpriv", "--bounding-set=-all", *command] if os.geteuid() == 0 else command


def without_network(*command):
    return ["unshare", "--map-root-user", "--net", *command]


def copy_of_feedstock(target):
    for name in ("recipe", "scripts", "templates", ".ci_support"):
        shutil.copytree(ROOT / name, target / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("README.md", "conda-forge.yml", "pyproject.toml", "LICENSE.txt"):
        shutil.copyfile(ROOT / name, target / name)
    return target


def use_stored_locks(checkout):
    shutil.rmtree(checkout / "recipe/releases")
    shutil.copytree(STORED_LOCKS, checkout / "recipe/releases")


def cut_down(checkout, **entries):
    """Keep linux-64 and these backends alone, each with the given keys changed."""
    path = checkout / "recipe/backends.yaml"
    data = yaml.safe_load(path.read_bytes())
    data["backends"] = {name: data["backends"].get(name, {}) | changes for name, changes in entries.items()}
    path.write_text(yaml.safe_dump(data, sort_keys=False))
    path = checkout / "conda-forge.yml"
    data = yaml.safe_load(path.read_bytes())
    off = {name: None for name in data["provider"] if name != "linux_64"}
    path.write_text(yaml.safe_dump({**data, "provider": data["provider"] | off}))


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.unlink()  # in an environment, it is a hard link into the package cache
    path.write_text(text.replace(old, new))


def snapshot(folder):
    return {str(path.relative_to(folder)): sha256(path) for path in folder.rglob("*") if path.is_file()}


def conda_tools():
    return tools.ensure("conda-build", tools.BUILD)


def conda(*words, status=0, **variables):
    environment = conda_tools().environ(**{"CONDA_OVERRIDE_CUDA": "", **variables})
    return run(conda_tools().program("conda"), *words, status=status, env=environment)


def channels(channel):
    return ["--override-channels", "-c", channel if isinstance(channel, str) else channel.as_uri(), "-c", "conda-forge"]


def install(prefix, channel, *specs):
    """With rattler, from the packages that the recipe's tests have downloaded already."""
    code = (
        "import os, sys, environments as e; prefix, channel, *specs = sys.argv[1:];"
        "e.install(prefix, e.solve(prefix, specs, '', subdir='noarch', channel_urls=[channel, 'conda-forge']));"
        "os._exit(0)"
    )
    environment = conda_tools().environ(CONDA_OVERRIDE_CUDA="13.1", PYTHONPATH=str(tools.WORKERS))
    run(conda_tools().program("python"), "-B", "-c", code, prefix, channel.as_uri(), *specs, env=environment)
    return prefix


def installed(prefix):
    records = (json.loads(path.read_bytes()) for path in prefix.glob("conda-meta/*.json"))
    return {record["name"]: record for record in records}


def recipes_test(package):
    return yaml.safe_load(read_info(package, "recipe/meta.yaml")["recipe/meta.yaml"])["test"]


def in_environment(prefix, program, *words, status=0, **variables):
    environment = {name: str(value) for name, value in {**NO_ACTIVATION, **variables}.items() if value is not None}
    return run(prefix / "bin" / program, *words, status=status, env=environment)


@contextlib.contextmanager
def hidden(*paths):
    for path in paths:
        path.rename(path.with_name(f"hidden-{path.name}"))
    try:
        yield
    finally:
        for path in paths:
            path.with_name(f"hidden-{path.name}").rename(path)


def mock_libraries(prefix, backend, folder):
    write_libraries(prefix, catalog().backends[backend], folder)


def shared_library(path, *flags, source="int nothing;"):
    path.parent.mkdir(parents=True, exist_ok=True)
    command = ["gcc", "-shared", "-fPIC", "-xc", "-", "-xnone", f"-Wl,-soname,{path.name}", "-o", path, *flags]
    subprocess.run(command, input=source, text=True, check=True)
    return path


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving(folder, handler=QuietHandler, tls=None):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(handler, directory=folder)) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        try:
            yield f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
