"""`lint`: conda-smithy's linter, less the parts that need GitHub."""

import subprocess
from argparse import Namespace

from jaxlib_recipe import process, yamlfile
from jaxlib_recipe.errors import FeedstockError

from .. import ROOT
from ..rendering import generated
from ..toolenvs import tools


def run(_: Namespace) -> None:
    generated.require_checkout("lint")
    yamlfile.load(ROOT / "conda-forge.yml")
    smithy = tools.ensure("conda-build", tools.BUILD)
    command = [smithy.program("conda-smithy"), "recipe-lint", "recipe"]
    done = subprocess.run(command, cwd=ROOT, env=smithy.environ(), capture_output=True, text=True, errors="replace")
    print(done.stdout, end="")
    if done.returncode and "has some lint" in done.stdout:
        raise FeedstockError("The recipe has lint. Correct what is listed above.")
    if done.returncode:
        raise FeedstockError("\n  ".join(["conda-smithy cannot read the recipe:", *process.gist(done.stderr)[-10:]]))
