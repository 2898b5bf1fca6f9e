"""backends.yaml and the locks, as people mistype and save them."""

# ruff: noqa: E501

import json

import pytest
import yaml

from current import PYTHON, RELEASE
from jaxlib_recipe import RECIPE, backends, locks
from jaxlib_recipe.errors import FeedstockError
from support import STORED_LOCKS, edit, feedstock

CUDA14 = "\n  cuda14:\n    <<: *{}\n    major: 14\n    label: cuda140\n    priority: 5000\n"
OWN = """    toolkit: "14.0"
    cudnn: {"9.30": {priority: 0, source: "9.30.0"}}
    sonames: [libcudnn.so.9]
    source: {cuda: "14.0.0", nccl: "2.30.0"}
"""


def loaded(tmp_path, old, new, more=""):
    text = (RECIPE / "backends.yaml").read_text()
    assert old in text
    (tmp_path / "backends.yaml").write_text(text.replace(old, new, 1) + more)
    return backends.load(tmp_path / "backends.yaml")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("wheel: [linux-64, linux-aarch64, osx", "wheel: [linux64, linux-aarch64, osx", "backends.cpu.rows.wheel has the unknown 'linux64'. Valid: linux-64, "),
        ("wheel: [linux-64]", "wheels: [linux-64]", "rocm7.rows has the unknown 'wheels'. Valid: wheel, source."),
        ("wheel: [linux-64]", "wheel: linux-64", "rocm7.rows.wheel is 'linux-64', and should be a list"),
        ("wheel: [linux-64]", "wheel: []", "rocm7.rows.wheel is empty. Valid: linux-64"),
        ("wheel: [linux-64]", "wheel: [linux-64, linux-64]", "has 'linux-64' twice"),
        ("source: [linux-64]", "wheel: [linux-64]", "the key wheel is there twice"),
        ("  rocm10:", "  rocm7:", "the key rocm7 is there twice"),
        ("      wheel: [linux-64]\n      source: [linux-64]\n", "", "rocm7.rows is empty, and should be a mapping. Valid: wheel, source."),
        ("major: 13", 'major: "13"', "cuda13.major is '13', and should be a whole number"),
        ("major: 13", "major: 12", "cuda13.major is 12, which names the backend cuda12"),
        ("priority: 4000", "priority: true", "cuda13.priority is True"),
        ("priority: 4000", "priorty: 4000", "cuda13 has the unknown 'priorty'. Valid: "),
        ("    label: cpu\n", "", "backends.cpu lacks label"),
        ("    label: cpu\n", '    label: cpu\n    toolkit: "12.9"\n', "backends.cpu has the unknown 'toolkit'"),
        ("vendor: rocm", "vendor: amd", "rocm7.vendor is 'amd', which has no module in jaxlib_recipe/vendors. Valid: cpu, cuda, oneapi, rocm, tpu."),
        ("format: pe", "format: exe", "platforms.win-64.format is 'exe'. Valid: elf, mach-o, pe."),
        ("linux-64: [gfx908", "linux-64: [gfx9008", "rocm7.targets.linux-64 has the unknown 'gfx9008'"),
        ('linux-64: ["75"', "linux-64: [75", "cuda13.targets.linux-64.0 is 75, and should be text"),
        ("optional: [libnvshmem3]", "optional: [nvshmem]", "optional has the unknown 'nvshmem'"),
        ("upload_to: my-jax-channel main", "upload_to:", "upload_to is empty"),
        ("selects: cuda13*", "selects: cuda*", "cuda13.selects is 'cuda*', which takes cuda12's builds too"),
        ('"9.20": {priority: 100', '"9.20": {priority: 50', "cuDNN 9.12 from source the priority 4050, which ties with cuda13 with cuDNN 9.20 from wheel"),
        ("priority: 1000", "priority: 2000", "gives rocm7 from wheel the priority 2000, which ties with cpu from wheel"),
        ('"9.10":', "9.10:", '9.10 reads as a number. Write "9.10".'),
    ],
)  # fmt: skip
def test_a_slip_is_refused_by_name(tmp_path, old, new, message):
    with pytest.raises(FeedstockError) as refusal:
        loaded(tmp_path, old, new)
    assert str(tmp_path / "backends.yaml") in str(refusal.value)
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (CUDA14.format("cuda"), "cuda14 lacks selector, selects, .*cudnn"),
        (CUDA14.format("twelve"), "cuda14 inherits cudnn, sonames.* from cuda12, and needs its own"),
        (CUDA14.format("twelve") + OWN, r"cuda14.selects is 'cuda12\*', which misses its own builds. Valid: cuda14\*"),
        (CUDA14.format("twelve") + OWN + "    selects: cuda14*\n", "cuda14.selector is cuda12's jaxlib-cuda12"),
    ],
)
def test_a_new_cuda_cannot_inherit_what_must_be_its_own(tmp_path, entry, message):
    with pytest.raises(FeedstockError, match=message):
        loaded(tmp_path, "  cuda12:\n", "  cuda12: &twelve\n", entry)


def test_the_manuals_examples_load(tmp_path):
    manual = (RECIPE.parent / "docs/maintaining.md").read_text()
    entry = manual[manual.index("  cuda14:") :].partition("```")[0]
    level = manual[manual.index('"9.17": ') :].partition("`")[0]
    known = loaded(tmp_path, '      "9.20":', f'      {level}\n      "9.20":', entry)
    assert known.backends["cuda14"].selector == "jaxlib-cuda14"
    assert "9.17" in known.backends["cuda13"].levels


def test_a_refused_file_leaves_the_ci_jobs(checkout):
    edit(checkout / "recipe/backends.yaml", "wheel: [linux-64]", "wheel: [linux64]")
    before = set(checkout.glob(".ci_support/*"))
    assert "linux64" in feedstock("rerender", root=checkout, status=1).stderr
    assert set(checkout.glob(".ci_support/*")) == before


def test_files_saved_on_windows_give_the_same_matrix(checkout):
    for path in [checkout / "recipe/backends.yaml", checkout / "pyproject.toml", *checkout.glob("recipe/releases/*")]:
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert feedstock("list", "--json", root=checkout).stdout == feedstock("list", "--json").stdout


def test_editors_files_change_nothing(checkout, built):
    for folder in ("recipe", "recipe/releases", "recipe/jaxlib_doctor", "recipe/jaxlib_recipe/vendors", ".ci_support"):
        (checkout / folder / ".#meta.yaml").symlink_to("me@laptop.1234")
        for name in (f"._{RELEASE}.yaml", f"{RELEASE}.yaml~", "#cli.py#", ".meta.yaml.swp", ".DS_Store", "._cpu.py"):
            (checkout / folder / name).write_bytes(b"\0\5\26\7")
    assert json.loads(feedstock("list", "--json", root=checkout).stdout) == json.loads(
        feedstock("list", "--json").stdout
    )
    said = feedstock("build", "cpu", "--python", PYTHON, root=checkout).stdout
    assert "building" not in said  # it is the recipe that is staged already


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text.replace("format: 1", "format: 99"), "Update the feedstock"),
        (lambda text: text.replace("file: jax-", "file: ../jax-"), "projects.jax.wheels.any.any has a bad file name"),
        (lambda text: text.replace("toolkits", "toolkit"), "has the unknown 'toolkit'. Valid: .* It is damaged"),
        (lambda text: text.replace("size: 3660228", "size: big"), "size is 'big'"),
        (lambda text: text.replace("nccl: 2.29.3.1", "nccl: new"), "gives nccl the version 'new'"),
        (lambda text: text.replace("\nversion: 0.", "\nversion: 7."), "locks 7.*. Name it"),
        (lambda text: text + "source: null\n", "the key source is there twice"),
        (lambda text: text[: len(text) // 2] + "{", "not valid YAML"),
        (lambda text: "", "should hold a YAML mapping"),
        (lambda text: "a: " + "[" * 99 + "]" * 99, "nests deeper"),
        (lambda text: text + "#" * (1 << 20), "over the limit"),
    ],
)
def test_a_damaged_lock_is_named(tmp_path, change, message):
    stored = max(STORED_LOCKS.glob("*.yaml"))
    (tmp_path / stored.name).write_text(change(stored.read_text()))
    with pytest.raises(FeedstockError, match=message):
        locks.load(tmp_path / stored.name)


def without_gaps(data):
    """A later format has further keys, which are empty for an older lock."""
    if not isinstance(data, dict):
        return data
    return {key: without_gaps(value) for key, value in data.items() if value and key != "format"}


def test_the_committed_and_the_stored_locks_open_whole():
    for path in [*locks.RELEASES.glob("[0-9]*.yaml"), *STORED_LOCKS.glob("*.yaml")]:
        assert without_gaps(yaml.safe_load(locks.load(path).text())) == without_gaps(yaml.safe_load(path.read_text()))
