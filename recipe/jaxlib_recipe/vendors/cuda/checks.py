"""Checks of a CUDA build that need no GPU."""

import ctypes
import importlib
import re
from pathlib import Path

import jax
from jax._src import lib, xla_bridge
from packaging.version import Version

from jaxlib_doctor.deviceless import elementwise

from ...checks import CAN_AUDIT, PREFIX, computing, deviceless, expect, installation
from . import Cuda

EM_CUDA = 190


def libraries(backend: Cuda) -> None:
    jax.devices()
    expect("cuda" in xla_bridge._backend_factories, "JAX did not discover the CUDA plugin")

    versions = importlib.import_module(f"jax_{backend.name}_plugin._versions")
    # CUPTI is only loaded, below: with no driver, 13.2 crashes when it is asked for its version.
    for name in ("cuda_runtime", "cublas", "cudnn", "cufft", "cusolver", "cusparse"):
        version = getattr(versions, f"{name}_get_version")()
        print(f"  {name} {version}")
        expect(version > 0, f"{name} gives no version")

    cudnn = ctypes.CDLL(backend.sonames[-1])
    for part in ("Adv", "Cnn", "Ops", "Graph"):  # cuDNN opens each part, and the first brings in those that it links
        expect(getattr(cudnn, f"cudnn{part}VersionCheck")() == 0, f"cuDNN's {part} library does not fit it")

    for pattern in backend.sonames:
        found = sorted((PREFIX / "lib").glob(pattern))
        expect(found, f"{pattern} is opened with dlopen, and no dependency provides it")
        for path in found:
            ctypes.CDLL(str(path))
    for stem, function in (
        ("libnccl", "ncclGetVersion"),
        ("libnvrtc", "nvrtcVersion"),
        ("libnvJit", "nvJitLinkVersion"),
    ):
        library = ctypes.CDLL(next(soname for soname in backend.sonames if soname.startswith(stem)))
        major, minor = ctypes.c_int(), ctypes.c_int()
        status = getattr(library, function)(ctypes.byref(major), ctypes.byref(minor))
        expect(status == 0 and major.value > 0, f"{function} gives no version")
    _expect_nothing_foreign(backend)

    built = versions.cudnn_build_version()
    pins = [spec for spec in installation().records[backend.pjrt].depends if spec.startswith("libcudnn ")]
    if CAN_AUDIT:
        from ...audit.specs import admits_older

        too_low = admits_older(pins, f"{built // 10000}.{built // 100 % 100}")
        expect(not too_low, f"built against cuDNN {built}, pins {pins}")


def _expect_nothing_foreign(backend: Cuda) -> None:
    stems = tuple(re.split(r"[.*]", soname)[0] for soname in backend.sonames)
    mapped = {Path(path) for path in re.findall(r" (/.*)", Path("/proc/self/maps").read_text())}
    foreign = [path for path in mapped if path.name.startswith(stems) and not path.is_relative_to(PREFIX.resolve())]
    expect(not foreign, f"loaded from outside the environment: {foreign}")


def compiles(backend: Cuda) -> None:
    # XLA looks in the folder that JAX hands it first, and at the system's CUDA after. With these files in that
    # folder, a system CUDA cannot be what makes the compile work.
    expect(lib.cuda_path and Path(lib.cuda_path).samefile(PREFIX), f"JAX hands XLA the CUDA in {lib.cuda_path}")
    for file in ("bin/ptxas", "nvvm/libdevice/libdevice.10.bc"):
        expect((PREFIX / file).exists(), f"{file} is not in the environment")

    targets = [int(target.rstrip("af")) for target in installation().pjrt.targets]
    ptxas = Version(installation().version("cuda-nvcc-tools"))
    if too_new := [one for one in targets if ptxas < Version(backend.ptxas_floors.get(str(one), "0"))]:
        print(f"  ptxas {ptxas} does not know sm_{', sm_'.join(map(str, too_new))}")
        targets = [one for one in targets if one not in too_new]
    for target in sorted({min(targets), max(targets)}):
        capability = f"cuda_compute_capability {{ major: {target // 10} minor: {target % 10} }}"
        for function in (elementwise, computing.matmul, computing.convolution):
            headers = deviceless.kernels(function, "cuda", capability, warp=32)
            found = {(h.machine, (h.flags >> 8 if h.abi_version >= 8 else h.flags) & 0xFF) for h in headers}
            expect(found == {(EM_CUDA, target)}, f"{function.__name__} for sm_{target} gave (machine, sm) {found}")
            print(f"  {function.__name__} compiled to a cubin for sm_{target}")
    _expect_nothing_foreign(backend)
