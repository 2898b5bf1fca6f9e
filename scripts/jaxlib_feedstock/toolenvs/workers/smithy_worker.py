"""Runs in the tool environment: conda-smithy's own command line, with conda-build's repeated parsing cached."""

import replacements
from conda_smithy.cli import main

if __name__ == "__main__":
    replacements.apply(replacements.Job.RENDER)
    main()
