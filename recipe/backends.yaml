# What is built, as data. It is validated when it loads.
# Run `scripts/feedstock rerender` after a change. Quote every version.

# Where CI uploads: "OWNER LABEL" of your own hosted channel.
upload_to: my-jax-channel main

# Label of the self-hosted runners that take the source rows.
source_runner: jaxlib-large

platforms:
  linux-64: {condition: linux64, format: elf, machine: x86_64, wheel_tag: 'manylinux_(\d+)_(\d+)_x86_64'}
  linux-aarch64: {condition: linux and aarch64, format: elf, machine: aarch64, wheel_tag: 'manylinux_(\d+)_(\d+)_aarch64'}
  osx-arm64: {condition: osx and arm64, format: mach-o, machine: arm64, wheel_tag: 'macosx_(\d+)_(\d+)_arm64'}
  osx-64: {condition: osx and x86_64, format: mach-o, machine: x86_64, wheel_tag: 'macosx_(\d+)_(\d+)_x86_64'}
  win-64: {condition: win64, format: pe, machine: x86_64, wheel_tag: 'win_amd64'}

# A wheel's dependency, less any -cuNN suffix, and its name on conda-forge. `bump` refuses one that is not here.
conda_names:
  ml-dtypes: ml_dtypes
  numpy: numpy
  opt-einsum: opt_einsum
  scipy: scipy
  nvidia-cublas: libcublas
  nvidia-cuda-cupti: cuda-cupti
  nvidia-cuda-nvcc: cuda-nvcc-tools
  nvidia-cuda-nvrtc: cuda-nvrtc
  nvidia-cuda-runtime: cuda-cudart
  nvidia-cudnn: libcudnn
  nvidia-cufft: libcufft
  nvidia-cusolver: libcusolver
  nvidia-cusparse: libcusparse
  nvidia-nccl: nccl
  nvidia-nvjitlink: libnvjitlink
  nvidia-nvshmem: libnvshmem3
  nvidia-nvvm: cuda-nvvm-tools

# JAX works without these, so their floors constrain an environment and add nothing to it.
optional: [libnvshmem3]

# Priorities are added to the build number: of the builds that fit a machine, the solver takes the highest.
# A row has its backend's, its cuDNN level's and, if it is compiled from source, this one. No two rows may tie.
source_priority: 50

# What the backends of one vendor have in common.
shared:
  cuda: &cuda
    vendor: cuda
    rows:
      wheel: [linux-64, linux-aarch64]
      source: [linux-64, linux-aarch64]
    extra: with-cuda  # the plugin wheel's extra that holds the floors
    tools: [cuda-nvcc-tools]  # ptxas, and through it libdevice
    # The package that is pinned at run time, and the host package whose run_exports pin it.
    pinned_by:
      cuda-cudart: cuda-cudart-dev
      cuda-cupti: cuda-cupti-dev
      cuda-nvrtc: cuda-nvrtc-dev
      libcublas: libcublas-dev
      libcudnn: libcudnn-dev
      libcufft: libcufft-dev
      libcusolver: libcusolver-dev
      libcusparse: libcusparse-dev
      libnvjitlink: libnvjitlink-dev
      nccl: nccl
    headers: [cuda-nvcc-impl, cuda-nvml-dev, cuda-nvtx-dev, libcurand-dev]  # what --local-cuda adds to those
    arm_only_targets: ["53", "62", "72", "87", "88", "101", "110", "121"]  # Tegra and Grace parts

  rocm: &rocm
    vendor: rocm
    selector: jaxlib-rocm
    selects: rocm*
    # ROCm comes from AMD's installation, so these sonames belong to no package.
    external: 'lib(amd_comgr|amd_smi|amdhip64|hip\w+|hsa-runtime64|MIOpen|rccl|roc[\w-]+)\.so.*'
    system_root: /opt/rocm
    library_folders: [lib, lib/rocm_sysdeps/lib]
    targets:
      linux-64: [gfx908, gfx90a, gfx942, gfx950, gfx1030, gfx1100, gfx1101, gfx1200, gfx1201]
    known_targets: [gfx900, gfx906, gfx908, gfx90a, gfx942, gfx950, gfx1010, gfx1011, gfx1012, gfx1030, gfx1031,
                    gfx1032, gfx1033, gfx1034, gfx1035, gfx1036, gfx1100, gfx1101, gfx1102, gfx1103, gfx1150,
                    gfx1151, gfx1152, gfx1153, gfx1200, gfx1201, gfx1250]

# `vendor` names the module in jaxlib_recipe/vendors that says which further keys an entry has.
backends:
  cpu:
    vendor: cpu
    label: cpu
    selector: jaxlib-cpu
    selects: cpu_*
    priority: 2000
    rows:
      wheel: [linux-64, linux-aarch64, osx-arm64, win-64]
      source: [linux-64, linux-aarch64, osx-arm64, osx-64]

  cuda12:
    <<: *cuda
    major: 12
    label: cuda129
    selector: jaxlib-cuda12
    selects: cuda12*
    priority: 3000
    toolkit: "12.9"  # the floor of the source rows. The wheel rows reach as far back as upstream's floors do
    # Everything that is opened with dlopen, directly or by cuDNN, each after what it needs.
    sonames:
      - libcudart.so.12
      - libnvJitLink.so.12
      - libnvrtc.so.12
      - libcublasLt.so.12
      - libcublas.so.12
      - libcusparse.so.12
      - libcusolver.so.11
      - libcufft.so.11
      - libcupti.so.12
      - libnccl.so.2
      - libcudnn_graph.so.9
      - libcudnn_ops.so.9
      - libcudnn_*.so.9
      - libcudnn.so.9
    # cuDNN 9.11 dropped the GPUs before Turing. `source` is the redistributable that Bazel compiles against.
    cudnn:
      "9.10": {priority: 0, source: "9.10.2", below: "9.11"}
    source: {cuda: "12.9.1", nccl: "2.29.7"}  # only for a lock that names no toolchain
    targets:
      linux-64: ["50", "60", "70", "80", "90", "100", "120"]
      linux-aarch64: ["50", "60", "70", "80", "90", "100", "101", "120"]
    known_targets: ["50", "52", "53", "60", "61", "62", "70", "72", "75", "80", "86", "87", "89", "90", "100",
                    "101", "103", "120", "121"]
    ptxas_floors: {"100": "12.8", "101": "12.8", "103": "12.9", "120": "12.8", "121": "12.9"}

  cuda13:
    <<: *cuda
    major: 13
    label: cuda131
    selector: jaxlib-cuda13
    selects: cuda13*
    priority: 4000
    toolkit: "13.1"
    sonames:
      - libcudart.so.13
      - libnvJitLink.so.13
      - libnvrtc.so.13
      - libcublasLt.so.13
      - libcublas.so.13
      - libcusparse.so.12
      - libcusolver.so.12
      - libcufft.so.12
      - libcupti.so.13
      - libnccl.so.2
      - libcudnn_graph.so.9
      - libcudnn_ops.so.9
      - libcudnn_*.so.9
      - libcudnn.so.9
    cudnn:
      "9.12": {priority: 0, source: "9.12.0"}
      "9.20": {priority: 100, source: "9.20.0"}
    source: {cuda: "13.0.0", nccl: "2.29.3"}
    targets:
      linux-64: ["75", "80", "90", "100", "120"]
      linux-aarch64: ["75", "80", "90", "100", "110", "120"]
    known_targets: ["75", "80", "86", "87", "88", "89", "90", "100", "103", "110", "120", "121"]

  rocm7:
    <<: *rocm
    major: 7
    label: rocm7
    priority: 1000
    rows:
      wheel: [linux-64]
      source: [linux-64]

  rocm10:
    <<: *rocm
    major: 10
    label: rocm10
    priority: 0  # upstream's own jax[rocm] means ROCm 7
    rows:
      wheel: [linux-64]

  # These two are built only by name.
  tpu:
    vendor: tpu
    label: tpu
    selector: jaxlib-tpu
    selects: tpu*
    priority: 500
    rows:
      wheel: [linux-64]
    topologies: ["v5e:2x2", "v6e:2x2"]  # that the recipe's test compiles for

  oneapi:
    vendor: oneapi
    label: oneapi
    selector: jaxlib-oneapi
    selects: oneapi*
    priority: 250
    rows:
      wheel: [linux-64]
    # The plugin's with-oneapi extra names builds that only PyPI has. These are conda-forge's with the same sonames.
    runtime:
      impi_rt: ">=2021.15,<2022"
      intel-cmplr-lib-rt: ">=2025.1,<2026"
      intel-cmplr-lib-ur: ">=2025.1,<2026"
      intel-sycl-rt: ">=2025.1,<2026"
      level-zero: ">=1.21,<2"
      libhwloc: ">=2.11,<3"
      ocl-icd: ">=2.3,<3"
      umf: ">=0.10,<1"
    external: 'libmkl_\w+\.so\.\d+'
    system_root: /opt/intel/oneapi/mkl/latest
    library_folders: [lib]
