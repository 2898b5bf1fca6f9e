"""What conda-forge can meet, as `bump` and the vendors ask it."""

from collections.abc import Sequence

from ..toolenvs import conda_forge


class CondaForge:
    def __init__(self) -> None:
        self.held_back: list[str] = []

    def hold_back(self, reason: str) -> None:
        self.held_back.append(reason)

    def versions(self, specs: Sequence[str], names: Sequence[str], *, oldest: bool = False) -> dict[str, str]:
        solved = {
            record.name.normalized: str(record.version)
            for record in conda_forge.solve(specs, conda_forge.Machine(), oldest=oldest)
        }
        return {name: solved[name] for name in names}

    def unmet(self, base: Sequence[str], specs: Sequence[str]) -> str:
        def solves(more: Sequence[str]) -> bool:
            try:
                conda_forge.solve([*base, *more], conda_forge.Machine())
            except conda_forge.UnsolvableError:
                return False
            return True

        if solves(specs):
            return ""
        return ", ".join(dict.fromkeys(spec.strip() for spec in specs if not solves([spec]))) or " with ".join(specs)
