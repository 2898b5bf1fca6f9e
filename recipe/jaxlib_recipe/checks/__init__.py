"""The recipe's test of an installed jaxlib: python -m jaxlib_recipe.checks BACKEND."""

import json
import sys
from pathlib import Path
from typing import Any

from ..errors import FeedstockError

PREFIX = Path(sys.prefix)


def expect(condition: object, message: str) -> None:
    if not condition:
        raise FeedstockError(message)


def build_facts(package: str) -> Any:
    return json.loads((PREFIX / "share" / package / "build.json").read_bytes())


def installed() -> dict[str, Any]:
    records = (json.loads(path.read_bytes()) for path in (PREFIX / "conda-meta").glob("*.json"))
    return {record["name"]: record for record in records}
