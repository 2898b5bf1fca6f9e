"""conda's CUDA, cuDNN and NCCL in the layout that upstream's LOCAL_*_PATH variables expect."""

import shutil
from pathlib import Path

from ...errors import FeedstockError

# A folder of the tree, and what goes into it from the prefix.
_LAYOUT = {
    "cuda/include": "targets/*/include/*",
    "cuda/lib": "targets/*/lib/*",
    "cuda/bin": "bin/*",
    "cuda/nvvm": "nvvm/*",
    "cuda/nvml/include": "targets/*/include/nvml.h",
    "cudnn/include": "include/cudnn*",
    "cudnn/lib": "lib/libcudnn*",
    "nccl/include": "include/nccl*",
    "nccl/lib": "lib/libnccl*",
}


def link(prefix: Path, root: Path) -> None:
    shutil.rmtree(root, ignore_errors=True)
    for folder, pattern in _LAYOUT.items():
        if not (found := list(prefix.glob(pattern))):
            raise FeedstockError(f"--local-cuda needs {pattern} in {prefix}. Add its package to the host environment.")
        (root / folder).mkdir(parents=True)
        for path in found:
            (root / folder / path.name).symlink_to(path)
