"""Runs in the tool environment: conda-smithy's own command line, with conda-build's repeated parsing cached."""

import shortcuts
from conda_smithy.cli import main

if __name__ == "__main__":
    shortcuts.for_rendering()
    main()
