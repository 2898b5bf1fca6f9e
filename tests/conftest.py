import shutil

import pytest
from hypothesis import settings

import patient
import support
from current import PYTHON
from jaxlib_feedstock import ROOT
from jaxlib_feedstock.benchmark import cache_with_only_downloads
from mock_tree import Driver

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """With -n, a file stays in one process, and so do all the files that wait for `build all`."""
    waiting = {item.path for item in items if "built" in item.fixturenames}
    for item in items:
        item.add_marker(pytest.mark.xdist_group("built" if item.path in waiting else item.path.stem))


@pytest.fixture(scope="session", autouse=True)
def no_upstream_archive():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JAXLIB_SOURCE_MIRROR", "")
        patch.delenv("JAXLIB_BAZEL_CACHE", raising=False)
        yield


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """Every linux-64 backend for one Python, through the audit and the recipe's tests."""
    folder = tmp_path_factory.mktemp("channel")
    return folder, support.feedstock("build", "all", "--python", PYTHON, "--output", folder)


@pytest.fixture(scope="session")
def channel(built):
    return built[0]


def _environment(name, *specs):
    @pytest.fixture(scope="session", name=name)
    def fixture(tmp_path_factory, channel):
        prefix = tmp_path_factory.mktemp(name) / "env"
        support.install(prefix, channel, f"python {PYTHON}.*", "jax", "pip", *specs)
        support.in_environment(prefix, "python", "-c", "import jax.experimental.topologies")  # writes its bytecode
        return prefix

    return fixture


cpu_env = _environment("cpu_env", "jaxlib-cpu")
cuda12_env = _environment("cuda12_env", "jaxlib-cuda12")
cuda13_env = _environment("cuda13_env", "jaxlib-cuda13")
rocm_env = _environment("rocm_env", "jaxlib-rocm")


@pytest.fixture
def shell_in(tmp_path):
    opened = []

    def open_one(prefix, home=tmp_path):
        opened.append(patient.Shell(prefix, home))
        return opened[-1]

    yield open_one
    for shell in opened:
        shell.close()


@pytest.fixture
def checkout(tmp_path):
    return support.copy_of_feedstock(tmp_path / "feedstock")


@pytest.fixture
def clean_cache(tmp_path):
    return cache_with_only_downloads(tmp_path / "cache")


@pytest.fixture
def mock_tree(tmp_path):
    return shutil.copytree(ROOT / "tests" / "mock_jax", tmp_path / "jax")


@pytest.fixture
def bazel(mock_tree, clean_cache):
    driver = Driver(mock_tree, clean_cache)
    yield driver
    driver("cpu", "--clean-only", status=None)
