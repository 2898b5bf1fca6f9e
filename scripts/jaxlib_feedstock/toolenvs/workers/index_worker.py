"""Runs in the tool environment: indexes the channel folder that it is given."""

import sys
from pathlib import Path

from conda_index.api import update_index
from filelock import FileLock

if __name__ == "__main__":
    # It takes its own turn, since this process outlives a publisher that is killed.
    with FileLock(Path(sys.argv[1], ".index.lock")):
        update_index(sys.argv[1], threads=1, write_run_exports=True)
