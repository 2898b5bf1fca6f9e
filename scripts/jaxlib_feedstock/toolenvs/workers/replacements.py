"""Every function of conda-build that the tool replaces, to do once the work that it repeats.

They fit the conda-build that ../tools.py pins. `build --builder plain` uses none, and tests/test_build.py compares
the two builders' packages.
"""

import functools
import inspect
import os
import pkgutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from enum import Flag, auto
from types import SimpleNamespace
from typing import NamedTuple

import environments

Function = Callable[..., object]


class Job(Flag):
    RENDER = auto()
    BUILD = auto()
    TEST = auto()


class Replacement(NamedTuple):
    target: str  # module:attribute
    parameters: Sequence[str]  # those of the original that the replacement relies on
    jobs: Job
    make: Callable[[Function], Function]  # from the original


def _instead(function: Function) -> Callable[[Function], Function]:
    return lambda _: function


def _returns(value: Callable[[], object]) -> Callable[[Function], Function]:
    return lambda _: lambda *_, **__: value()


def _waited_for(*args: object, **kwargs: object) -> object:
    nothing = dict.fromkeys(("elapsed", "disk", "processes", "cpu_user", "cpu_sys", "rss", "vms"), 0)
    call: Function = subprocess.call
    return SimpleNamespace(returncode=call(*args, **kwargs), **nothing)


def _compiled_once(original: Function) -> Function:
    compiled: dict[object, object] = {}

    def compile_once(self: object, *args: object, **kwargs: object) -> object:
        if (key := (args, tuple(kwargs.items()))) not in compiled:
            compiled[key] = original(self, *args, **kwargs)
        return compiled[key]

    return compile_once


def _on_every_core(original: Function) -> Function:
    return functools.partial(original, compression_threads=os.cpu_count())


_RENDERING, _RUNNING = Job.RENDER | Job.BUILD, Job.BUILD | Job.TEST
TABLE = (
    # meta.yaml is rendered hundreds of times, and compiled anew for each.
    Replacement("jinja2:Environment.compile", ["source"], _RENDERING, _compiled_once),
    # Each time it reads meta.yaml, it guesses the encoding anew.
    Replacement("conda_build.metadata:UnicodeDammit", [], _RENDERING, functools.cache),
    # This renders the whole recipe to find an output's script, and then searches only shell scripts. Ours is Python.
    Replacement("conda_build.metadata:MetaData._get_used_vars_output_script", [], _RENDERING, _returns(set)),
    # conda reads the whole index for every solve, and verifies and byte-compiles every environment.
    Replacement(
        "conda_build.environ:get_package_records",
        ["prefix", "specs", "env", "subdir", "channel_urls"],
        _RUNNING,
        _instead(environments.solve),
    ),
    Replacement("conda_build.environ:create_env", ["prefix", "env"], Job.TEST, _instead(environments.install)),
    Replacement("conda_build.environ:create_env", ["prefix", "env"], Job.BUILD, _instead(environments.for_building)),
    # It downloads each host package for its run_exports: 2 GB for CUDA.
    Replacement(
        "conda_build.render:execute_download_actions",
        ["env", "package_subset"],
        Job.BUILD,
        _instead(environments.fetch_run_exports),
    ),
    # No output needs another to build, so nothing reads the index that is written and loaded after each one.
    Replacement("conda_build.build:get_build_index", [], Job.BUILD, _returns(lambda: None)),
    Replacement("conda_build.build:_delegated_update_index", [], _RUNNING, _returns(lambda: None)),
    # A package that another row has staged is skipped, and so the closing report cannot open it.
    Replacement("conda_build.build:is_package_built", ["metadata"], Job.BUILD, _instead(environments.is_staged)),
    Replacement("conda_build.inspect_pkg:get_hash_input", [], Job.BUILD, _returns(dict)),
    # To gather statistics, it looks at a running script only every two seconds.
    Replacement("conda_build.utils:PopenWrapper", [], _RUNNING, _instead(_waited_for)),
    # zstd runs on one core.
    Replacement("conda_package_handling.api:create", ["kw"], Job.BUILD, _on_every_core),
)


def apply(job: Job, table: Sequence[Replacement] = TABLE) -> None:
    """Setting an attribute that is gone would succeed and do nothing, so each is looked up first."""
    for target, parameters, jobs, make in table:
        if job not in jobs:
            continue
        module, _, attribute = target.partition(":")
        holder, _, name = attribute.rpartition(".")
        try:
            original = pkgutil.resolve_name(target)
        except (AttributeError, ImportError):
            _stop(f"{target} is gone")
        if missing := [one for one in parameters if one not in inspect.signature(original).parameters]:
            _stop(f"{target} no longer takes {', '.join(missing)}")
        setattr(pkgutil.resolve_name(f"{module}:{holder}"), name, make(original))


def _stop(fault: str) -> None:
    sys.exit(f"error: {fault}. Fit {__file__} to this conda-build, or use `build --builder plain` meanwhile.")
