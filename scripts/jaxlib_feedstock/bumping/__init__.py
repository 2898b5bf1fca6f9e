"""`bump`: from the wheels on PyPI and the packages on conda-forge to a release lock."""
