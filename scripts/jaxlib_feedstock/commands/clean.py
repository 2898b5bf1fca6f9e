"""`clean`: free the cache."""

import os
from argparse import Namespace

from jaxlib_recipe.errors import FeedstockError
from jaxlib_recipe.files import cache_dir, remove

from .. import caching


def run(args: Namespace) -> None:
    cache = cache_dir()
    if foreign := sorted(path.name for path in cache.glob("[!.]*") if path.name not in caching.FOLDERS):
        raise FeedstockError(
            f"{cache} holds {foreign[0]}, which is not the tool's, so nothing was removed. "
            "Move that away, or check JAXLIB_FEEDSTOCK_CACHE."
        )
    locks = [path for name in ("stages", "tools", "work") for path in cache.glob(f"{name}/*.lock")]
    if any(caching.in_use(path.with_suffix("")) for path in locks):
        raise FeedstockError(f"Another command is using {cache}, so nothing was removed. Run this when it has ended.")
    sizes: dict[int, int] = {}
    for folder, _, names in os.walk(cache):
        sizes |= {status.st_ino: status.st_size for status in (os.lstat(f"{folder}/{name}") for name in names)}
    print(f"freeing {sum(sizes.values()) / 1e9:.1f} GB in {cache}", flush=True)
    for name in caching.FOLDERS:
        if name != "launcher" or os.name == "posix":  # Windows cannot delete the running Python
            remove(cache / name)
