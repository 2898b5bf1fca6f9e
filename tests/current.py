"""What the committed locks build now. Tests take versions from here, so that a bump breaks none."""

from jaxlib_feedstock.selection import select
from jaxlib_recipe import locks, pythons, rows

ROWS = rows.matrix(locks.load_all().values())
SOURCE_ROWS = [row for row in ROWS if row.origin == "source"]
CPU = select(["cpu"], platform="linux-64")[0]
LOCK, RELEASE = CPU.lock, CPU.lock.version
ROCM_RELEASE = select(["rocm7"], platform="linux-64")[0].lock.version
SOURCE_RELEASE = SOURCE_ROWS[0].lock.version
PYTHON, OTHER_PYTHON = [py for py in CPU.pythons if all(py in row.pythons for row in ROWS)][:2]
TAG = pythons.build_tag(PYTHON)
SITE = f"lib/python{PYTHON}/site-packages"
