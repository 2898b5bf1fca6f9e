"""`rerender`: bring the generated files up to date."""

from argparse import Namespace

from jaxlib_recipe import locks
from jaxlib_recipe.errors import FeedstockError

from ..rendering import generated


def run(args: Namespace) -> None:
    generated.require_checkout("rerender")
    changes = generated.changes(locks.load_all())
    if args.check and changes:
        raise FeedstockError("\n  ".join(["Out of date. Run `scripts/feedstock rerender` and commit:", *changes]))
    generated.apply(changes)
    print("\n  ".join(["rerendered:", *changes]) if changes else "the generated files are up to date")
