"""Running `bazel` on a copy of tests/mock_jax, and reading what it made."""

import json
import re
import sys
import zipfile

from support import feedstock, run


class Driver:
    def __init__(self, tree, cache):
        self.tree, self.cache = tree, cache

    def __call__(self, backend, *words, status=0, **variables):
        words = ("bazel", backend, "--src-jax", self.tree, "--skip-size-check", *words)
        return feedstock(*words, status=status, JAXLIB_FEEDSTOCK_CACHE=self.cache, **variables)

    def file(self, project, member):
        (wheel,) = (self.tree / ".feedstock/dist").glob(f"{project}-*.whl")
        return zipfile.ZipFile(wheel).read(f"{project}/{member}")

    def reached_bazel(self, project="jaxlib"):
        return json.loads(self.file(project, "configuration.json"))

    def answer(self):
        library = self.cache / "_jax.so"
        library.write_bytes(self.file("jaxlib", "_jax.so"))
        return int(run(sys.executable, "-c", f"import ctypes; print(ctypes.CDLL('{library}').answer())").stdout)


def actions(output, kind):
    """For each `bazel build` that was more than an analysis, how many actions were of that kind."""
    summaries = re.findall(r"INFO: \d+ process(?:es)?: (.*)\.", output)
    return [sum(map(int, re.findall(rf"(\d+) {kind}(?:,|$)", summary))) for summary in summaries]
