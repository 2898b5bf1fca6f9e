"""Reading the recipe's YAML files."""

from pathlib import Path

import yaml

from .errors import FeedstockError

MAX_BYTES = 1 << 20
MAX_DEPTH = 20
_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def load(path: Path) -> dict[str, object]:
    """The file's mapping."""
    if path.stat().st_size > MAX_BYTES:
        raise FeedstockError(f"{path} is over the limit of {MAX_BYTES >> 20} MiB. Restore it from git.")
    content = path.read_bytes()
    try:
        _refuse_silent_misreadings(path, content)
        document = yaml.load(content, _Loader)
    except yaml.YAMLError as error:
        raise FeedstockError(f"{path} is not valid YAML. Correct it, or restore it from git.\n{error}") from error
    if not isinstance(document, dict):
        raise FeedstockError(f"{path} should hold a YAML mapping. Restore it from git.")
    return document


def _refuse_silent_misreadings(path: Path, content: bytes) -> None:
    """YAML reads an unquoted 3.10 as 3.1, and keeps only the last of two equal keys."""
    nesting: list[list[str | None] | None] = []  # for each open mapping, its keys and values so far

    def fault(event: yaml.Event, text: str) -> FeedstockError:
        return FeedstockError(f"{path}, line {event.start_mark.line + 1 if event.start_mark else '?'}: {text}")

    for event in yaml.parse(content, _Loader):
        if isinstance(event, yaml.CollectionEndEvent):
            nesting.pop()
        if not isinstance(event, yaml.NodeEvent):
            continue
        text = event.value if isinstance(event, yaml.ScalarEvent) else None
        if text and not getattr(event, "style", "") and text.count(".") == 1 and text.replace(".", "").isdigit():
            raise fault(event, f'{text} reads as a number. Write "{text}".')
        if nesting and (so_far := nesting[-1]) is not None:
            if text is not None and len(so_far) % 2 == 0 and text in so_far[::2]:
                raise fault(event, f"the key {text} is there twice, and one would be lost. Merge or rename them.")
            so_far.append(text)
        if isinstance(event, yaml.CollectionStartEvent):
            nesting.append([] if isinstance(event, yaml.MappingStartEvent) else None)
            if len(nesting) > MAX_DEPTH:
                raise FeedstockError(f"{path} nests deeper than the limit of {MAX_DEPTH}. Restore it from git.")
