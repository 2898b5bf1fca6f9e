"""`list`: the matrix."""

import json
from argparse import Namespace

from jaxlib_recipe import locks
from jaxlib_recipe.rows import matrix

from ..rendering.variants import config_names, warn_of_unfilled


def run(args: Namespace) -> None:
    rows = matrix(locks.load_all().values())
    warn_of_unfilled(rows)
    if args.json:
        records = [
            {
                "platform": row.platform,
                "backend": row.backend.name,
                "cudnn": row.cudnn,
                "origin": row.origin,
                "release": row.lock.version,
                "python": row.pythons,
                "config": config,
            }
            for row, config in zip(rows, config_names(rows), strict=True)
        ]
        print(json.dumps(records, indent=2))
        return
    table = [("PLATFORM", "BACKEND", "CUDNN", "ORIGIN", "RELEASE", "PYTHON")]
    table += [(r.platform, r.backend.name, r.cudnn or "-", r.origin, r.lock.version, " ".join(r.pythons)) for r in rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for line in table:
        print("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())
