"""The recipe's build steps, audit and tests. Nothing here imports from outside the recipe folder."""

from pathlib import Path

RECIPE = Path(__file__).resolve().parent.parent
