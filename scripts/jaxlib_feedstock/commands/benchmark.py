"""`benchmark`: the table of docs/benchmark.md."""

import sys
from argparse import Namespace

from jaxlib_recipe.errors import UsageError

from .. import caching
from ..benchmark import building, installing, upkeep, waiting
from ..rendering import generated
from ..selection import this_platform

PARTS = {
    "start-up": building.start_up,
    "first-command": waiting.first_command,
    "rerender": waiting.rerender,
    "steps": building.steps,
    "conda-build": building.conda_build,
    "all": building.everything,
    "sizes": installing.sizes,
    "speed": installing.speed,
    "channel": upkeep.scaling,
}


def run(args: Namespace) -> None:
    generated.require_checkout("benchmark")
    if this_platform() != "linux-64" or not set(args.parts) <= PARTS.keys():
        raise UsageError(f"The benchmark runs on linux-64, and its parts are: {', '.join(PARTS)}.")
    print("| Measure | Values | Ratio | Target |\n|---|---|---|---|")
    for name in args.parts or PARTS:
        print(f"measuring {name}", file=sys.stderr, flush=True)
        with caching.scratch() as scratch:
            for figure in PARTS[name](scratch):
                print(figure, flush=True)
