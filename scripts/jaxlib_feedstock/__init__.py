"""The maintainers' tool. It imports from the recipe, which is beside it in a checkout and inside it in a wheel."""

import sys
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
IN_CHECKOUT = not (_PACKAGE / "bundled").is_dir()
ROOT = _PACKAGE.parent.parent if IN_CHECKOUT else _PACKAGE / "bundled"

if str(ROOT / "recipe") not in sys.path:
    sys.path.append(str(ROOT / "recipe"))
