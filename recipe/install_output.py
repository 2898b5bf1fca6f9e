"""The script of every output that has files. conda-build runs a copy of it from the work folder."""

import os
import sys

if __name__ == "__main__":
    sys.dont_write_bytecode = True
    sys.path.insert(0, os.environ["RECIPE_DIR"])
    from jaxlib_recipe.errors import guarded
    from jaxlib_recipe.steps.outputs import main

    sys.exit(guarded(main))
