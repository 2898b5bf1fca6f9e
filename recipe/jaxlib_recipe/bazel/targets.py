"""GPU targets as people type them."""

import re

from ..backends import catalog
from ..errors import UsageError
from ..rows import Row


def resolve(typed: str, row: Row) -> list[str]:
    """Targets in order, as 80, 90a or gfx942. Each suits the row's toolkit version and architecture."""
    backend, typed = row.backend, typed.strip().lower()
    if not backend.vendor or typed == "all":
        return list(backend.targets.get(row.platform, ()))
    option = "--sm" if backend.vendor == "cuda" else "--gfx"
    words = _local(backend.vendor, option) if typed == "local" else re.split(r"[\s,;]+", typed.strip(",; "))
    on_arm = catalog().platforms[row.platform].machine == "aarch64"
    valid = [target for target in backend.known_targets if on_arm or target not in backend.arm_only_targets]
    found = {}
    for word in words:
        base, suffix = _sm(word) if backend.vendor == "cuda" else ("gfx" + word.removeprefix("gfx"), "")
        if base not in valid:
            choices = ", ".join([*valid, "all", "local"])
            raise UsageError(f"{option} '{word}' does not suit {backend.name} on {row.platform}. Valid: {choices}.")
        found[base + suffix] = (valid.index(base), suffix)
    return sorted(found, key=lambda target: found[target])


def _sm(word: str) -> tuple[str, str]:
    """The suffix a exists from sm_90 on, and f from sm_100."""
    match = re.fullmatch(r"(?:sm_?|compute_)?(\d{1,2})\.?(\d)([af]?)", word)
    if not match or int(match[1]) < {"": 0, "a": 9, "f": 10}[match[3]]:
        return "", ""
    return match[1] + match[2], match[3]


def _local(vendor: str, option: str) -> list[str]:
    from jaxlib_doctor.machine import Machine

    machine = Machine.inspect()
    found = [str(gpu.capability) for gpu in machine.nvidia_gpus] if vendor == "cuda" else list(machine.amd_gpus)
    if not found:
        raise UsageError(
            f"{option} local: this machine has no such GPU, or no driver for it. List the targets instead."
        )
    return found
