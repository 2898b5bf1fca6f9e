"""The tool on messy machines: odd settings and paths, a cache that was cleaned or moved, a terminal that closes."""

import os
import signal
import subprocess
import time

import psutil
import pytest
from filelock import FileLock

import support
from current import PYTHON
from jaxlib_feedstock.benchmark import DOWNLOADS, cache_with_only_downloads
from support import feedstock

CPU = ("build", "cpu", "--python", PYTHON)


def started(*words, cache):
    variables = os.environ | {"JAXLIB_FEEDSTOCK_CACHE": str(cache)}
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "env": variables}
    return subprocess.Popen(support.feedstock_command(*words), **options)


def test_a_mistake_in_a_path_or_a_setting_names_the_way_out(checkout, tmp_path):
    assert "Set JAXLIB_FEEDSTOCK_CACHE" in feedstock("list", status=2, JAXLIB_FEEDSTOCK_CACHE=tmp_path / "it's").stderr
    assert "nobody2" in feedstock(*CPU, "--output", "~nobody2/x", status=2).stderr
    (tmp_path / ".condarc").write_text("proxy_servers:\n\thttp: x\n")
    assert ".condarc is not valid YAML. Correct it, with spaces" in feedstock("lint", status=1, HOME=tmp_path).stderr
    support.edit(checkout / "conda-forge.yml", "\n  branch_name", "\n\tbranch_name")
    for command in ("lint", "rerender"):
        assert "conda-forge.yml" in feedstock(command, root=checkout, status=1).stderr


def test_a_read_only_home_needs_only_a_cache_elsewhere(tmp_path):
    tmp_path.chmod(0o555)
    command = support.unprivileged(*support.feedstock_command("lint"))
    variables = os.environ | {"JAXLIB_FEEDSTOCK_CACHE": str(support.conda_tools().prefix.parents[1])}
    variables |= {"HOME": str(tmp_path), "XDG_CACHE_HOME": ""}
    support.run(*command, env=variables)
    done = support.run(*command, env=variables | {"JAXLIB_FEEDSTOCK_CACHE": ""}, status=1)
    assert "Set JAXLIB_FEEDSTOCK_CACHE to another folder" in done.stderr


def test_the_launcher_ignores_where_pip_would_install_and_heals_and_clean_frees_it(tmp_path):
    cache = tmp_path / "cache"
    (tmp_path / "pip").mkdir()
    (tmp_path / "pip/pip.conf").write_text("[install]\nuser = true\n")
    settings = {"JAXLIB_FEEDSTOCK_CACHE": cache, "XDG_CONFIG_HOME": tmp_path}
    listed = feedstock("list", **settings).stdout
    next(cache.glob("launcher/*/*/lib/*/site-packages/yaml/__init__.py")).unlink()
    assert feedstock("list", **settings).stdout == listed

    (cache / "thesis.tex").touch()
    assert "holds thesis.tex" in feedstock("clean", status=1, **settings).stderr
    (cache / "thesis.tex").unlink()
    with FileLock(cache / "stages/0123.lock"):
        assert "Another command is using" in feedstock("clean", status=1, **settings).stderr
    feedstock("clean", **settings)
    assert not list(cache.iterdir())


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGKILL])
def test_conda_build_ends_with_the_terminal_and_its_folder_goes(clean_cache, tmp_path, number):
    with started(*CPU, "--output", tmp_path / "out", cache=clean_cache) as build:
        while not any(clean_cache.glob("work/*/*/*/work")):
            assert build.poll() is None
            time.sleep(0.1)
        children = psutil.Process(build.pid).children(recursive=True)
        build.stdout.close()
        build.send_signal(number)
    psutil.wait_procs(children, timeout=10)
    assert not [child for child in children if child.is_running() and child.status() != psutil.STATUS_ZOMBIE]
    assert not list(clean_cache.glob("stages/*/channel/*/jax-*"))
    if number == signal.SIGKILL:  # the next command that needs scratch space clears up
        (tmp_path / "empty.conda").touch()
        feedstock("audit", tmp_path / "empty.conda", status=1, JAXLIB_FEEDSTOCK_CACHE=clean_cache)
    assert not list(clean_cache.glob("work/*/"))


def test_an_interrupt_does_not_wait_for_the_first_set_up(tmp_path):
    cache = cache_with_only_downloads(tmp_path / "cache", set(DOWNLOADS) - {"tools"})
    with started(*CPU, "--output", tmp_path / "out", cache=cache) as build:
        next(line for line in build.stdout if "setting up the conda-build tools" in line)
        build.terminate()  # handled as Ctrl-C is, which a background job would ignore
        build.communicate()
    assert build.returncode == 130
    assert not list(cache.glob("tools/*/bin/conda-build"))


@pytest.mark.sweep
def test_a_cache_that_was_cleaned_or_moved_heals_and_then_serves_offline(checkout, tmp_path):
    """One sequence, since filling a cache of its own takes minutes."""
    cache, build = tmp_path / "cache", support.feedstock_command(*CPU, root=checkout)
    assert "without --offline" in feedstock(*CPU, "--offline", status=1, JAXLIB_FEEDSTOCK_CACHE=cache).stderr
    feedstock(*CPU, root=checkout, JAXLIB_FEEDSTOCK_CACHE=cache)
    for path in sorted(path for path in cache.rglob("*") if path.is_file())[::3]:
        path.unlink()
    for cache in (tmp_path / "cache", tmp_path / "moved"):
        (tmp_path / "cache").rename(cache)
        support.edit(checkout / "recipe/build.sh", "set -euo pipefail", "set -euo pipefail\n# edited")
        feedstock("lint", root=checkout, JAXLIB_FEEDSTOCK_CACHE=cache)
        assert "Recipe tests: passed" in feedstock(*CPU, root=checkout, JAXLIB_FEEDSTOCK_CACHE=cache).stdout

    support.edit(checkout / "recipe/meta.yaml", "summary: The jaxlib import package", "summary: Edited")
    variables = os.environ | {"JAXLIB_FEEDSTOCK_CACHE": str(cache)}
    said = support.run(*support.without_network(*build, "--offline"), cwd=checkout, env=variables).stdout
    assert "packaging jaxlib-core" in said
    assert "Recipe tests: passed" in said
