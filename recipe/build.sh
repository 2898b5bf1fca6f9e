#!/usr/bin/env bash
# Produces the row's wheels: built by Bazel, or fetched and checked against the lock.
set -euo pipefail

PYTHONPATH="${RECIPE_DIR}" "${BUILD_PREFIX}/bin/python" -B -m jaxlib_recipe.steps.produce
