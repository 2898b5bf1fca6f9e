# conda build examples/custom-call -c YOUR_CHANNEL -c conda-forge
package:
  name: jax-axpy
  version: "1.0"

source:
  path: .

build:
  script: cmake -GNinja $CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release -B build . && cmake --build build --target install

requirements:
  build:
    - {{ compiler("cxx") }}
    - cmake
    - ninja
  host:
    - jaxlib-dev  # its run_exports pin jaxlib
  run:
    - jax

test:
  files:
    - use_axpy.py
  commands:
    - JAX_PLATFORMS=cpu TPU_SKIP_MDS_QUERY=1 python use_axpy.py

about:
  summary: A C++ custom call for JAX
  license: BSD-3-Clause
