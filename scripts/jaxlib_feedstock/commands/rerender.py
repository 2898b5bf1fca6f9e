"""`rerender`: bring the generated files up to date."""

from argparse import Namespace

from jaxlib_recipe import locks
from jaxlib_recipe.errors import FeedstockError
from jaxlib_recipe.rows import matrix

from ..rendering import generated, variants


def run(args: Namespace) -> None:
    generated.require_checkout("rerender")
    locked = locks.load_all()
    variants.warn_of_unfilled(matrix(locked.values()))
    changes = generated.changes(locked)
    if args.check and changes:
        raise FeedstockError("\n  ".join(["Out of date. Run `scripts/feedstock rerender` and commit:", *changes]))
    generated.apply(changes)
    print("\n  ".join(["rerendered:", *changes]) if changes else "the generated files are up to date")
