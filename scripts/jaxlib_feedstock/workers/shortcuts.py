"""Work that conda-build repeats, done once. The packages are the same: tests/test_build.py compares them.

Each function here replaces a part of the conda-build that ../tools.py pins.
"""

import functools
import os
import subprocess
from types import SimpleNamespace
from typing import Any

import environments
import jinja2
import yaml
from conda_build import build, environ, inspect_pkg, jinja_context, metadata, render, utils
from conda_package_handling import api as packaging


def for_rendering() -> None:
    """conda-build renders meta.yaml hundreds of times, and each time compiles it and parses its data anew."""
    compiled: dict[Any, Any] = {}
    compile_template = jinja2.Environment.compile

    def compile_once(self: Any, source: Any, *args: Any, **kwargs: Any) -> Any:
        key = (source, args, tuple(kwargs.items()))
        if key not in compiled:
            compiled[key] = compile_template(self, source, *args, **kwargs)
        return compiled[key]

    jinja2.Environment.compile = compile_once
    parse_yaml = functools.cache(jinja_context._file_parsers["yaml"])
    jinja_context._file_parsers["yaml"] = lambda stream: parse_yaml(stream.read())
    # This renders the whole recipe to find an output's script, and then searches only shell scripts. Ours is Python.
    metadata.MetaData._get_used_vars_output_script = lambda _: set()
    yaml.safe_load = functools.partial(yaml.load, Loader=yaml.CSafeLoader)


def for_building() -> None:
    for_rendering()
    _for_both()
    environ.create_env = environments.create_for_building
    render.execute_download_actions = environments.fetch_run_exports
    # No output needs another to build, so nothing reads the index that is rewritten after each one.
    build.get_build_index = lambda *_, **__: None
    inspect_pkg.get_hash_input = lambda _: {}  # for a closing report, it would open packages that were skipped

    create_build_envs = build.create_build_envs

    def with_real_host(*args: Any) -> None:
        environ.create_env = environments.link_shared
        create_build_envs(*args)
        environ.create_env = environments.create_for_building

    build.create_build_envs = with_real_host
    packaging.create = functools.partial(packaging.create, compression_threads=os.cpu_count())


def for_testing() -> None:
    _for_both()
    environ.create_env = environments.install


def _for_both() -> None:
    # To gather statistics, it looks at a running script only every two seconds.
    nothing = dict.fromkeys(("elapsed", "disk", "processes", "cpu_user", "cpu_sys", "rss", "vms"), 0)
    utils.PopenWrapper = lambda *args, **kwargs: SimpleNamespace(returncode=subprocess.call(*args, **kwargs), **nothing)
    # conda reads the whole index for every solve, and verifies and byte-compiles every environment.
    environ.get_package_records = environments.solve
    build._delegated_update_index = lambda *_, **__: None
