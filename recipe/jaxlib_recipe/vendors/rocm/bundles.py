"""The GPUs that a library holds code for, read from clang's offload bundles in it."""

import re
import struct
import subprocess
import sys
import zlib
from pathlib import Path

from ... import binaries
from ...errors import FeedstockError

# A compressed bundle, by its version: the method, and the size with this header.
_HEADERS = {2: struct.Struct("<6xHI12x"), 3: struct.Struct("<6xHQ16x")}
_ZLIB = 0


def _smallest_bundle(data: bytes) -> bytes:
    """Each source file has one, and all are for the same targets."""
    bundles = []
    for match in re.finditer(rb"CCOB([\x02\x03])\x00", data):
        header = _HEADERS[match[1][0]]
        method, size = header.unpack_from(data, match.start())
        bundles.append((size, method, match.start() + header.size, match.start() + size))
    if not bundles:
        return data
    _, method, start, end = min(bundles)
    if method == _ZLIB:
        return zlib.decompress(data[start:end])
    return subprocess.run(
        [Path(sys.executable).with_name("zstd"), "-dc"], input=data[start:end], capture_output=True
    ).stdout


def targets(library: Path) -> list[str]:
    bundle = _smallest_bundle(binaries.section(library, ".hip_fatbin"))
    if not (found := set(re.findall(rb"hipv?4?-amdgcn-amd-amdhsa--(gfx[0-9a-f]{3,4})", bundle))):
        raise FeedstockError(f"{library.name} holds no GPU code that can be read. Fit {__file__} to its format.")
    return sorted((target.decode() for target in found), key=lambda target: int(target[3:], 16))
