"""The pinned conda environments that hold conda-build and the other tools, and the scripts that run in them."""
