"""The script of every output that has files. conda-build runs a copy of it from the work folder."""

import os
import subprocess
import sys
from pathlib import Path

if __name__ == "__main__":
    # On Windows, conda-build does not look in the build environment's root, and takes the Python on PATH.
    python = Path(os.environ["BUILD_PREFIX"], "python.exe")
    if os.name == "nt" and python.resolve() != Path(sys.executable).resolve():  # both may be links to one file
        sys.exit(subprocess.call([python, __file__]))

    sys.dont_write_bytecode = True
    sys.path.insert(0, os.environ["RECIPE_DIR"])
    from jaxlib_recipe.errors import guarded
    from jaxlib_recipe.steps.outputs import main

    sys.exit(guarded(main))
