"""What build.sh hands to the outputs: wheels, and what is known of how they were compiled."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from packaging.utils import parse_wheel_filename

from .. import schema
from ..errors import FeedstockError
from ..pythons import abi_tag


@dataclass(frozen=True, kw_only=True)
class Handover:
    platform: str
    backend: str
    wheels: list[str]
    targets: list[str] = field(default_factory=list)  # a source build's; those of a wheel are read from its library
    cpu_baseline: str = "avx"
    built_against: dict[str, str] = field(default_factory=dict)
    strip: bool = True

    def wheel(self, project: str, python: str | None = None) -> Path:
        """The project's wheel for `python`, or for any Python if none is given."""
        for path in map(Path, self.wheels):
            name, _, _, tags = parse_wheel_filename(path.name)
            if name == project and (python is None or {abi_tag(python), "none"} & {tag.abi for tag in tags}):
                return path
        raise FeedstockError(f"build.sh produced no {project} wheel for Python {python}. Check JAXLIB_PYTHONS.")

    def save(self, work: Path) -> None:
        (work / "handover.json").write_text(json.dumps(asdict(self)), encoding="utf-8")

    @classmethod
    def load(cls, work: Path) -> Self:
        path = work / "handover.json"
        return schema.read(cls, json.loads(path.read_bytes()), schema.Place(path, "Build again from the start."))
