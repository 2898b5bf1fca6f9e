"""Runs in the tool environment: indexes the folder that it is given, under the channel's name that follows."""

import sys

from conda_index.api import update_index

if __name__ == "__main__":
    update_index(sys.argv[1], channel_name=sys.argv[2], threads=1, write_run_exports=True)
