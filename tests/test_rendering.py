"""The recipe under real conda-build and conda-smithy, for every row."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
import yaml

import support
from current import CPU as CPU_ROW
from current import RELEASE, ROWS
from jaxlib_feedstock import ROOT
from jaxlib_feedstock.rendering import generated, variants
from jaxlib_feedstock.toolenvs import tools
from jaxlib_recipe import resolved, rows

CONFIGS = dict(zip(variants.config_names(ROWS), ROWS, strict=True))


def render(recipe, result, *configs, **variables):
    environment = support.conda_tools().environ(PYTHONPATH=str(tools.WORKERS), **variables)
    script = (support.conda_tools().program("python"), "-B", ROOT / "tests/render_outputs.py")
    support.run(*script, recipe, result, *configs, env=environment)
    return json.loads(result.read_bytes())


@pytest.fixture(scope="module")
def rendered(tmp_path_factory):
    folder, configs = tmp_path_factory.mktemp("rendered"), sorted(ROOT.glob(".ci_support/*.yaml"))
    with ThreadPoolExecutor() as pool:
        halves = pool.map(lambda n: render(ROOT / "recipe", folder / str(n), *configs[n::2]), range(2))
        return {name: outputs for half in halves for name, outputs in half.items()}


def collisions(rendered):
    """Names that two rows write from other inputs, or with other dependencies."""
    contents = {}
    for config, outputs in rendered.items():
        row = CONFIGS[config]
        for output in outputs:
            compiled = not output["file"].startswith("noarch/")
            inputs = (row.origin, row.origin == "source" and row.slot) if compiled else ()
            needs = {key: sorted(output["requirements"].get(key, ())) for key in ("host", "run", "run_constrained")}
            contents.setdefault(output["file"], set()).add(json.dumps([inputs, needs]))
    return [name for name, kinds in contents.items() if len(kinds) > 1]


def test_no_two_rows_write_one_name_with_different_content(rendered):
    assert rendered.keys() == CONFIGS.keys()
    assert collisions(rendered) == []


def test_that_test_notices_a_collision(checkout, tmp_path):
    support.edit(checkout / "recipe/meta.yaml", "hashed_on(row.core.hashed_on)", 'hashed_on(["python", "origin"])')
    configs = [name for name, row in CONFIGS.items() if re.match("linux-64 (cpu|cuda12).* source", str(row))]
    found = render(checkout / "recipe", tmp_path / "result", *(ROOT / f".ci_support/{name}.yaml" for name in configs))
    assert any("jaxlib-core" in name for name in collisions(found))


def test_each_row_has_the_designed_packages_and_build_strings(rendered):
    for config, row in CONFIGS.items():
        names = {"jax", "jaxlib-core", "jaxlib-dev", "jaxlib-doctor", row.backend.selector, *row.backend.projects}
        assert {output["name"] for output in rendered[config]} == names
        cudnn = f"_cudnn{row.cudnn.replace('.', '')}" if row.cudnn else ""
        builds = sorted(output["build"] for output in rendered[config] if output["name"] == "jaxlib")
        for build, python in zip(builds, row.pythons, strict=True):
            assert re.fullmatch(rf"{row.backend.label}_py{python.replace('.', '')}{cudnn}_{row.origin}_h\w+_\d+", build)


def test_the_wheel_rows_store_each_large_binary_once(rendered):
    ours = [rendered[name] for name, row in CONFIGS.items() if (row.platform, row.origin) == ("linux-64", "wheel")]
    files = {output["file"] for outputs in ours for output in outputs}
    assert sum(f"jaxlib-core-{RELEASE}-" in file for file in files) == len(CPU_ROW.pythons)
    assert sum("jax-cuda13-pjrt" in file for file in files) == 1


def test_free_threaded_python_renders_once_a_lock_has_it_and_jaxlib_pythons_chooses(checkout, tmp_path):
    lock = replace(ROWS[0].lock, pythons=["3.14", "3.14t"])
    (checkout / f"recipe/resolved/{lock.version}.json").write_text(resolved.text(lock))
    (tmp_path / "row.yaml").write_text(yaml.safe_dump(variants.for_row(rows.matrix([lock])[0])))
    for chosen, tags in (("", ["py314", "py314t"]), ("3.14t", ["py314t"]), ("3.13, 3.14", ["py314"])):
        outputs = render(checkout / "recipe", tmp_path / "result", tmp_path / "row.yaml", JAXLIB_PYTHONS=chosen)["row"]
        assert sorted(o["build"].split("_")[1] for o in outputs if o["name"] == "jaxlib") == tags


def test_no_template_joins_or_splits():
    for name in ("meta.yaml", "row.jinja"):
        assert not re.search(r"\b(join|split)\(", (ROOT / "recipe" / name).read_text())


def test_no_config_uploads_to_conda_forge():
    for config in CONFIGS:
        targets = yaml.safe_load((ROOT / f".ci_support/{config}.yaml").read_bytes())["channel_targets"]
        assert "conda-forge" not in targets[0]


def test_the_generated_files_are_up_to_date():
    assert generated.readme_matrix(ROWS) in (ROOT / "README.md").read_text()
    support.feedstock("rerender", "--check")


@pytest.mark.sweep
def test_plain_conda_smithy_with_the_whole_pinning_renders_the_same(checkout):
    before, smithy = support.snapshot(checkout / ".ci_support"), support.conda_tools()
    support.run("git", "init", "--quiet", cwd=checkout)
    words = ("rerender", "--no-check-uptodate", "-e", smithy.prefix / "conda_build_config.yaml")
    support.run(smithy.program("conda-smithy"), *words, cwd=checkout, env=smithy.environ(JAXLIB_PYTHONS=""))
    assert support.snapshot(checkout / ".ci_support") == before


def test_lint(checkout):
    support.feedstock("lint")
    support.edit(checkout / "recipe/meta.yaml", "  license: Apache-2.0\n", "")
    assert "license" in support.feedstock("lint", root=checkout, status=1).said
