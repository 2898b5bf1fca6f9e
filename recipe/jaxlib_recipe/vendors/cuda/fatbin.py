"""The GPUs that a library holds code for, read from nvcc's fat binaries in it."""

import struct
from pathlib import Path

from ... import binaries
from ...errors import FeedstockError

_MAGIC = struct.pack("<I", 0xBA55ED50)
_HEADER = struct.Struct("<4x2xHQ")  # its own size, and that of its entries
_ENTRY = struct.Struct("<H2xIQ12xI")  # the kind, its own size, that of its code, and the target
_CUBIN = 2


def targets(library: Path) -> list[str]:
    """Those that every one of its kernels has a cubin for."""
    data, position, found = binaries.section(library, ".nv_fatbin"), 0, []
    while (start := data.find(_MAGIC, position)) >= 0:
        header, size = _HEADER.unpack_from(data, start)
        position, end, cubins = start + header, start + header + size, set()
        while position < end:
            kind, header, size, target = _ENTRY.unpack_from(data, position)
            cubins |= {target} if kind == _CUBIN else set()
            position += max(header + size, _ENTRY.size)
        found += [cubins] if cubins else []
    if not found or not (common := set.intersection(*found)):
        raise FeedstockError(f"{library.name} holds no cubins that can be read. Fit {__file__} to its format.")
    return [str(target) for target in sorted(common)]
