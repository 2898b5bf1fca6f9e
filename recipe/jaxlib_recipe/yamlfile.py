"""Reading the recipe's YAML files."""

from pathlib import Path
from typing import Any

import yaml

from .errors import FeedstockError

MAX_BYTES = 1 << 20
MAX_DEPTH = 20
_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def load(path: Path) -> dict[str, Any]:
    """The file's mapping. An unquoted 3.10 is refused, because conda-build would read it as 3.1."""
    if path.stat().st_size > MAX_BYTES:
        raise FeedstockError(f"{path} is over the limit of {MAX_BYTES >> 20} MiB. Restore it from git.")
    content = path.read_bytes()
    try:
        depth = 0
        for event in yaml.parse(content, _Loader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                raise FeedstockError(f"{path} nests deeper than the limit of {MAX_DEPTH}. Restore it from git.")
            if isinstance(event, yaml.ScalarEvent) and not event.style and _is_decimal(event.value):
                line = event.start_mark.line + 1 if event.start_mark else "?"
                raise FeedstockError(f'{path}, line {line}: {event.value} reads as a number. Write "{event.value}".')
        document = yaml.load(content, _Loader)
    except yaml.YAMLError as error:
        raise FeedstockError(f"{path} is not valid YAML. Correct it, or restore it from git.\n{error}") from error
    if not isinstance(document, dict):
        raise FeedstockError(f"{path} should hold a YAML mapping. Restore it from git.")
    return document


def _is_decimal(text: str) -> bool:
    return text.count(".") == 1 and text.replace(".", "").isdigit()
