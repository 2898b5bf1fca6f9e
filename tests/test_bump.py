"""`bump` against a mock index and the real conda-forge, on a feedstock cut down to two backends."""

import json
import shutil
import tarfile

import pytest

import support
from jaxlib_feedstock import ROOT
from jaxlib_feedstock.benchmark import DOWNLOADS, cache_with_only_downloads
from jaxlib_recipe import locks
from jaxlib_recipe.files import sha256
from mock_index import GPU_NEEDS, MockIndex

STORED = max(support.STORED_LOCKS.glob("*.yaml")).stem


class Bumper:
    def __init__(self, checkout, index, url, cache):
        self.checkout, self.index, self.url, self.cache = checkout, index, url, cache

    def __call__(self, *words, status=0, **variables):
        """The index is named through pip's own setting."""
        before = support.snapshot(self.checkout)
        settings = {"PIP_INDEX_URL": f"{self.url}/simple", "PIP_EXTRA_INDEX_URL": "", "PIP_CONFIG_FILE": "/dev/null"}
        settings |= {"JAXLIB_FEEDSTOCK_CACHE": self.cache, **variables}
        done = support.feedstock("bump", *words, root=self.checkout, status=status, **settings)
        if status or "--check" in words:
            assert support.snapshot(self.checkout) == before
        return done.said

    def lock(self, version):
        return locks.load(self.checkout / f"recipe/releases/{version}.yaml")


@pytest.fixture
def bump(checkout, tmp_path):
    support.use_stored_locks(checkout)
    wheel = {"wheel": ["linux-64"]}
    support.cut_down(checkout, cpu={"rows": wheel | {"source": ["linux-64"]}}, cuda13={"rows": wheel})
    index = MockIndex(tmp_path / "index")
    cache = cache_with_only_downloads(tmp_path / "cache", set(DOWNLOADS) - {"wheels"})
    with support.serving(index.folder, index.handler()) as url:
        yield Bumper(checkout, index, url, cache)


def source_archive(bump, version, *edits):
    tree = shutil.copytree(ROOT / "tests/mock_jax", bump.index.folder / f"tree-{version}", dirs_exist_ok=True)
    for file, old, new in edits:
        support.edit(tree / file, old, new)
    with tarfile.open(archive := bump.index.folder / f"jax-v{version}.tar.gz", "w:gz") as tar:
        tar.add(tree, f"jax-jax-v{version}")
    return archive


def test_cpu_and_cuda_move_together_to_their_newest_complete_release(bump):
    bump.index.release("9.0.0", gpu_version="9.0.0.post1")
    bump.index.release("9.0.0.1", gpu_needs=None)
    bump.index.release("9.1.0rc1")
    archive = source_archive(bump, "9.0.0", (".bazelversion", "\n", "\r\n"))
    assert "would lock 9.0.0\n" in bump("--check", status=1)

    said = bump(JAXLIB_SOURCE_MIRROR=bump.url)
    assert "jax needs numpy: >=2.2 -> >=2.3" in said
    assert "held back: cuda13 at 9.0.0.1: its plugin or PJRT wheels are missing" in said
    assert "held back: linux-64 from wheel stays behind 9.0.0.1, which lacks cuda13" in said
    assert "held back: the source rows stay where they are: cannot fetch jax-v9.0.0.1.tar.gz" in said
    listed = json.loads(support.feedstock("list", "--json", root=bump.checkout).stdout)
    assert [row["release"] for row in listed] == ["9.0.0"] * 4
    assert all(row["config"] for row in listed)
    lock = bump.lock("9.0.0")
    assert (lock.source.sha256, lock.source.bazel) == (sha256(archive), "7.7.0")
    assert lock.projects["jax-cuda13-plugin"].version == "9.0.0.post1"
    assert lock.projects["jaxlib"].system == {"linux-64": "2.28"}
    assert "127.0.0.1" not in lock.text()
    assert "nothing newer" in bump("--check")

    support.edit(bump.checkout / "README.md", "**9.0.0", "**9.9")
    said = support.feedstock("rerender", "--check", root=bump.checkout, status=1).stderr
    assert said.splitlines()[-2:] == ["error: Out of date. Run `scripts/feedstock rerender` and commit:", "  README.md"]


def test_a_half_uploaded_or_yanked_release_is_held_back(bump):
    bump.index.release("9.0.0", pythons=["312"])
    bump.index.release("9.1.0")
    bump.index.link("jax", "jax-9.1.0-py3-none-any.whl", "0" * 64, 'data-yanked="bad"')
    said = bump("--check")
    assert "jaxlib 9.0.0 on linux-64: no wheel yet for Python 3.13 3.14" in said
    assert "9.1.0: PyPI has no complete set of jax wheels" in said
    assert "half uploaded or yanked" in bump("9.1.0", status=1)


def test_a_floor_that_conda_forge_cannot_meet_holds_back_what_needs_it(bump):
    bump.index.release("9.1.0", needs=["numpy>=99"])
    bump.index.release("9.0.0", gpu_needs=[GPU_NEEDS[0].replace("13", "99"), GPU_NEEDS[1]])
    said = bump("--check")
    assert "9.1.0: conda-forge cannot meet numpy >=99 yet" in said
    assert "cuda13 at 9.0.0: conda-forge lacks libcublas >=99" in said
    assert "linux-64 from wheel stays behind 9.0.0, which lacks cuda13" in said


def test_a_cudnn_level_below_the_floor_drops_out(bump):
    bump.index.release("9.0.0", gpu_needs=[GPU_NEEDS[1].replace("9.12", "9.15")])
    said = bump("--check", status=1)
    assert "cuda13 with cuDNN 9.12 at 9.0.0: the level drops out" in said
    assert f"cudnn9.20 wheel: {STORED}" in said
    assert "cudnn9.12 wheel:" not in said


def test_dependencies_are_mapped_or_refused_and_never_dropped(bump):
    bump.index.release("0.9.9", needs=["ML.Dtypes>=0.5", 'brand-new>=1; sys_platform == "win32"'])
    assert "depends on brand-new, which has no conda name yet" in bump("0.9.9", status=1)
    support.edit(bump.checkout / "recipe/backends.yaml", "conda_names:\n", "conda_names:\n  brand-new: six\n")
    bump("v0.9.9")
    assert "six >=1" in (bump.checkout / "recipe/resolved/0.9.9.json").read_text()  # for plain conda-build
    assert bump.lock("0.9.9").projects["jax"].requires == {"ml_dtypes": ">=0.5", "six": ">=1"}


def test_passing_faults_are_retried(bump):
    bump.index.release("0.9.9")
    bump.index.faults += [("/jax/", 429), ("/jax/", 503), ("/jaxlib/", "stall"), ("jax-0.9.9", "cut")]
    bump("0.9.9", "--index-url", f"{bump.url}/simple", PIP_INDEX_URL=f"{bump.url}/absent", PIP_TIMEOUT=1)
    assert not bump.index.faults
    assert bump.lock("0.9.9").pythons == ["3.12", "3.13", "3.14"]


@pytest.mark.parametrize(
    ("fault", "message", "attempts"),
    [(("/jax/", 500), "Cannot list jax", 4), (("/jax/", 403), "403", 1), (("jax-0.9.9", "cut"), "intact", 4)],
)
def test_lasting_faults_end_and_change_nothing(bump, fault, message, attempts):
    bump.index.release("0.9.9")
    bump.index.faults += [fault] * 20
    said = bump("0.9.9", "--index-url", bump.url.replace("//", "//me:secret@") + "/simple", status=1)
    assert message in said
    assert "secret" not in said
    assert len(bump.index.faults) == 20 - attempts
    assert not [path for path in bump.cache.glob("wheels/*/*") if path.is_file()]


def test_a_wrong_or_changed_hash_changes_nothing(bump):
    bump.index.release("0.9.9")
    bump("0.9.9")
    bump.index.link("jax", "jax-0.9.9-py3-none-any.whl", "0" * 64)
    assert "another sha256 than its lock does" in bump("0.9.9", status=1)
    (bump.checkout / "recipe/releases/0.9.9.yaml").unlink()
    assert "Cannot download jax-0.9.9-py3-none-any.whl intact" in bump("0.9.9", status=1)


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        ((".bazelversion", "7.7.0", "99.0.0"), "needs Bazel 99.0.0"),
        (("build/build.py", '"--cudnn_version"', '"--dnn_version"'), "fails the preflight: This build/build.py has no"),
        ((".bazelrc", '"2.29.7"', '"2.99.0"'), "compiles against NCCL 2.99.0, and conda-forge has"),
        ((".bazelrc", '"13.0.0"', '"13.9.0"'), "Raise cuda13's `toolkit`"),
    ],
)
def test_an_archive_that_would_fail_leaves_the_source_rows(bump, edit, reason):
    support.cut_down(bump.checkout, cuda13={"rows": {"source": ["linux-64"]}})
    bump.index.release("0.9.9")
    source_archive(bump, "0.9.9", edit)
    assert reason in bump("0.9.9", JAXLIB_SOURCE_MIRROR=bump.url)
    assert bump.lock("0.9.9").source is None


def test_the_toolchain_and_the_pythons_come_from_the_archive(bump):
    support.cut_down(bump.checkout, cuda13={"rows": {"source": ["linux-64"]}})
    bump.index.release("0.9.9")
    source_archive(bump, "0.9.9", (".bazelrc", '"13.0.0"', '"13.0.1"'), (".bazelrc", '"2.29.7"', '"2.29.2"'))
    assert "cuda13 compiles against nccl: none -> 2.29.2" in bump("0.9.9", JAXLIB_SOURCE_MIRROR=bump.url)
    assert bump.lock("0.9.9").source.pythons == ["3.11", "3.12", "3.13", "3.14", "3.14t"]
    words = ("build", "cuda13", "--origin", "source", "--release", "0.9.9", "--dry-run")
    assert "--cuda_version=13.0.1 --nccl_version=2.29.2" in support.feedstock(*words, root=bump.checkout).stdout


def test_a_new_cudnn_level_gets_its_source_row(checkout):
    support.use_stored_locks(checkout)
    level = {"9.12": {"priority": 0, "source": "9.12.0"}, "9.17": {"priority": 25, "source": "9.17.0"}}
    support.cut_down(checkout, cuda13={"rows": {"wheel": ["linux-64"], "source": ["linux-64"]}, "cudnn": level})
    assert "cuda13 cudnn9.17 source has no row" in support.feedstock("list", root=checkout).stderr
    assert "linux-64 cuda13 cudnn9.17 source: new" in support.feedstock("bump", "--check", root=checkout, status=1).said


@pytest.mark.parametrize(("version", "message"), [("0.4.37", "from 0.4.38 on"), ("latest", "not a version")])
def test_versions_that_cannot_be_locked(bump, version, message):
    assert message in bump(version, status=2)


@pytest.mark.parametrize("page", [None, "<html><form>Sign in</form></html>"])
def test_an_index_with_no_jax_is_an_error_and_not_nothing_newer(bump, page):
    if page:
        (bump.index.folder / "simple/jax").mkdir(parents=True)
        (bump.index.folder / "simple/jax/index.html").write_text(page)
    said = bump("--check", status=1)
    assert "nothing newer" not in said
    assert "lists no jax" in said


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("version", "backends"),
    [
        *((version, "cpu,cuda12") for version in ("0.4.38", "0.5.3", "0.6.2", "0.11.2")),
        *((version, "cpu") for version in ("0.7.2", "0.8.3", "0.12.0.1")),
    ],
)
def test_real_releases_build_with_no_hand_edit(checkout, clean_cache, version, backends):
    support.feedstock("bump", version, root=checkout)
    words = ("build", backends, "--release", version, "--python", "3.12")
    assert "Recipe tests: passed" in support.feedstock(*words, root=checkout, JAXLIB_FEEDSTOCK_CACHE=clean_cache).stdout
