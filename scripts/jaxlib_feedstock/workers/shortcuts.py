"""Work that conda-build repeats, done once. The packages are the same: tests/test_plain_conda_build.py compares them.

Each function here replaces a part of the conda-build that ../tools.py pins.
"""

import functools
from typing import Any

import jinja2
from conda_build import jinja_context


def for_rendering() -> None:
    """conda-build renders meta.yaml hundreds of times, and each time compiles it and parses its data anew."""
    compiled: dict[Any, Any] = {}
    compile_template = jinja2.Environment.compile

    def compile_once(self: Any, source: Any, *args: Any, **kwargs: Any) -> Any:
        key = (source, args, tuple(kwargs.items()))
        if key not in compiled:
            compiled[key] = compile_template(self, source, *args, **kwargs)
        return compiled[key]

    jinja2.Environment.compile = compile_once  # type: ignore[method-assign]
    parse_yaml = functools.cache(jinja_context._file_parsers["yaml"])
    jinja_context._file_parsers["yaml"] = lambda stream: parse_yaml(stream.read())


def for_building() -> None:
    for_rendering()


def for_testing() -> None:
    pass
