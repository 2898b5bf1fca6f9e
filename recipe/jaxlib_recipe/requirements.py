"""Reading dependencies from a wheel's METADATA, for the locks and for the audit."""

from packaging.metadata import parse_email
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from .backends import catalog

# One conda spec serves every platform and Python, so a dependency counts if its marker holds on any of them.
_ENVIRONMENTS = [
    {"sys_platform": name, "platform_system": system, "platform_machine": machine, "python_version": f"3.{minor}"}
    | {"python_full_version": f"3.{minor}.0"}
    for name, system, machine in (
        ("linux", "Linux", "x86_64"),
        ("linux", "Linux", "aarch64"),
        ("darwin", "Darwin", "arm64"),
        ("win32", "Windows", "AMD64"),
    )
    for minor in range(11, 20)
]


def uploads_of(release: str) -> SpecifierSet:
    """A release, and the .postN under which a vendor uploads it again."""
    return SpecifierSet(f">={release},<={release}.post9999")


def dependencies(metadata: bytes, extra: str = "") -> dict[str, SpecifierSet]:
    """Third-party projects. Those that the feedstock packages are left to the recipe's exact pins."""
    ours = {"jax", *(project for backend in catalog().backends.values() for project in backend.projects)}
    return {name: specifiers for name, specifiers in required(metadata, extra).items() if name not in ours}


def required(metadata: bytes, extra: str) -> dict[str, SpecifierSet]:
    """By normalised name."""
    found: dict[str, SpecifierSet] = {}
    for line in parse_email(metadata)[0].get("requires_dist", ()):
        if "extra ==" in line and (not extra or extra not in line.replace("_", "-")):
            continue  # jax has hundreds of these
        requirement = Requirement(line)
        name, marker = canonicalize_name(requirement.name), requirement.marker
        if not marker or any(marker.evaluate(env | {"extra": extra}) for env in _ENVIRONMENTS):
            found[name] = found.get(name, SpecifierSet()) & requirement.specifier
    return found


def conda_spec(specifiers: SpecifierSet) -> str:
    """Floors first. conda reads every operator but ==X.*, which it writes X.*."""
    texts = sorted(map(str, specifiers), key=lambda text: (not text.startswith(">"), text))
    return ",".join(text.removeprefix("==") if text.endswith(".*") else text for text in texts)
