"""Checks of a ROCm build that need no GPU. They run on mock libraries, so they test XLA's compiler and our
linking, and say nothing of ROCm itself."""

import os
from pathlib import Path

from jaxlib_doctor.deviceless import elementwise

from ...checks import PREFIX, expect
from ...checks.mock_libraries import write_libraries
from . import Rocm

EM_AMDGPU = 224
EF_AMDGPU_GFX942 = 0x4C


def write_mock(backend: Rocm) -> None:
    write_libraries(PREFIX, backend, Path(os.environ["MOCK_ROCM"], "lib"))


def compiles(_: Rocm) -> None:
    import jax
    from jax._src import hardware_utils, xla_bridge

    from ...checks import deviceless

    hardware_utils.num_available_amd_gpus = lambda *_, **__: 1  # or the plugin declines to register
    jax.devices()
    expect("rocm" in xla_bridge._backend_factories, "JAX did not discover the ROCm plugin")
    capability = 'rocm_compute_capability { gcn_arch_name: "gfx942" }'
    headers = deviceless.kernels(elementwise, "rocm", capability, warp=64)
    found = {(header.machine, header.flags & 0xFF) for header in headers}
    expect(found == {(EM_AMDGPU, EF_AMDGPU_GFX942)}, f"compiling for gfx942 gave (machine, target) {found}")
    print("  elementwise compiled to an AMDGPU code object for gfx942, on mock ROCm libraries")
