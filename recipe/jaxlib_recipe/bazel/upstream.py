"""What a JAX source tree says of itself."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..errors import FeedstockError
from ..pythons import order


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else ""


def bazel_version(tree: Path) -> str:
    if not ((tree / "build/build.py").is_file() and (tree / ".bazelversion").is_file()):
        raise FeedstockError(f"{tree} lacks build/build.py or .bazelversion. Name the root of a JAX source tree.")
    if not (found := re.match(r"\s*(\d+\.\d+\.\d+)", _text(tree / ".bazelversion"))):
        raise FeedstockError(f"{tree / '.bazelversion'} names no X.Y.Z version. Restore it from git.")
    return found[1]


def pythons(tree: Path) -> list[str]:
    """Those for which it has locked its build's own dependencies."""
    found = (re.fullmatch(r"requirements_lock_3_(\d+)(_ft)?\.txt", path.name) for path in tree.glob("build/*.txt"))
    return sorted((f"3.{match[1]}{'t' if match[2] else ''}" for match in found if match), key=order)


def configs(tree: Path, more_files: Iterable[str] = ()) -> dict[str, str]:
    """Each config of its rc files, with its flags as they are written."""
    files, found = [".bazelrc", *more_files], dict[str, str]()
    for name in files:  # grows with each import
        text = _text(tree / name)
        files += [one for one in re.findall(r"^(?:try-)?import\s+%workspace%/(\S+)", text, re.M) if one not in files]
        for config, flags in re.findall(r"^(?:build|common|always):(\S+)([^#\n]*)", text, re.M):
            found[config] = found.get(config, "") + flags
    return found


def settings_of(tree: Path, config: str, option: str) -> dict[str, str]:
    """What a config, with those that it names, sets through `option`: repo_env or define."""
    known = configs(tree)

    def pairs(name: str, seen: frozenset[str]) -> Iterator[tuple[str, str]]:
        for other, key, value in re.findall(rf"--config=([\w-]+)|--{option}[= ]+(\w+)=(\S*)", known.get(name, "")):
            if key:
                yield key, value.strip("\"'")
            elif other not in seen:
                yield from pairs(other, seen | {other})

    return dict(pairs(config, frozenset([config])))


def xla_patches(tree: Path) -> list[str]:
    return [path.relative_to(tree).as_posix() for path in sorted(tree.glob("third_party/xla/*.patch"))]
