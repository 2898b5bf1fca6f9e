"""`lint`: conda-smithy's linter, less the parts that need GitHub."""

from argparse import Namespace

from jaxlib_recipe import process

from .. import ROOT
from ..rendering import generated
from ..toolenvs import tools


def run(_: Namespace) -> None:
    generated.require_checkout("lint")
    smithy = tools.ensure("conda-build", tools.BUILD)
    process.run(
        [smithy.program("conda-smithy"), "recipe-lint", "recipe"],
        cwd=ROOT,
        env=smithy.environ(),
        capture=False,
        failure="The recipe has lint. Correct what is listed above.",
    )
