{% set build = 2 %}

{#- A row of the matrix is one (backend, cudnn_level, origin, release). Its values are in resolved/. #}
{% if release is defined %}
{% from "row.jinja" import row, minor, abi, abi_tag, unbuilt, with_local_toolkit, mirror with context %}
{% endif %}
{% set version = row.jaxlib.version %}
{% set number = build + row.priority | int %}

{#- Four blocks that several outputs share.

    A file name must mean one content, so each output says which variant keys go into its hash. The last three
    here are named by jaxlib alone: conda-smithy keeps a key that one output uses, and names jobs after those
    that all do. #}
{% macro hashed_on(keys) -%}
      force_use_keys:
        {% for key in keys %}
        - {{ key }}
        {% endfor %}
      force_ignore_keys:
        - channel_targets
        - python
        - cuda_compiler_version
        - github_actions_labels
        - release
{%- endmacro %}

{% macro system(floor) -%}
        - __glibc >={{ floor }},<3.0.a0  # [linux]
        - libgcc >=12                    # [linux]
        - libstdcxx >=12                 # [linux]
        - __osx >={{ floor }}            # [osx]
        - ucrt >=10.0.20348.0            # [win]
        - vc14_runtime >=14.44           # [win]
{%- endmacro %}

{#- What install_output.py needs. Its interpreter writes the bytecode, so it has the package's version. #}
{% macro install_tools(minor="3.13") -%}
        - python {{ minor }}.*
        - packaging
        - pyelftools
        - python-installer
        - pyyaml
        - llvm-tools       # [linux]
        - patchelf 0.17.*  # [linux]
        - zstd >=1.5       # [linux]
{%- endmacro %}

{#- install_output.py strips, relinks and writes bytecode itself, and leaves signed binaries untouched. #}
{% macro prebuilt() -%}
      merge_build_host: false
      binary_relocation: false
      detect_binary_files_with_prefix: false
      skip_compile_pyc:
        - "*.py"
      overlinking_ignore_patterns:  # the audit checks linking, and sees dlopen too
        - "*"
{%- endmacro %}

package:
  name: jaxlib-split
  version: "{{ version }}"

{% if origin == "source" %}
source:
  url: {{ mirror or row.source.folder }}/{{ row.source.file }}
  sha256: {{ row.source.sha256 }}
  folder: jax
{% endif %}

# build.sh produces the row's wheels, from either origin. Each output then installs its share of them.
build:
  number: {{ build }}
  merge_build_host: false
  script_env:
    - JAXLIB_PLATFORM={{ target_platform }}
    - JAXLIB_BACKEND={{ backend }}
    - JAXLIB_CUDNN_LEVEL={{ cudnn_level }}
    - JAXLIB_ORIGIN={{ origin }}
    - JAXLIB_RELEASE={{ release }}
    - JAXLIB_SETTINGS_ID={{ bazel_settings }}
    - JAXLIB_LOCAL_TOOLKIT={{ with_local_toolkit }}
    # Those of the user's settings that are set. Logs show these, so steps/inherited.py gets any that are secret.
    {% for name in ("JAXLIB_BAZEL_SETTINGS", "JAXLIB_FEEDSTOCK_CACHE", "JAXLIB_PYTHONS", "XDG_CACHE_HOME")
       if name in environ %}
    - {{ name }}
    {% endfor %}

requirements:
  build:
    - python 3.13.*
    - packaging
    - pip
    - psutil
    - pyyaml
    {% if origin == "source" %}
    - {{ row.source.bazel }}
    - filelock
    - git
    {% endif %}
  {% if with_local_toolkit == "yes" %}
  host:
    {% for spec in row.source.local_toolkit %}
    - {{ spec }}
    {% endfor %}
  {% endif %}

outputs:
  - name: jaxlib-core
    script: install_output.py
    build:
      skip: {{ unbuilt }}
      string: {{ abi_tag }}_{{ origin }}_h{{ PKG_HASH }}_{{ build }}
      script_env:
        - JAXLIB_PART=core
        - JAXLIB_PYTHON={{ abi }}
      {{ hashed_on(row.core.hashed_on) }}
      {{ prebuilt() }}
    requirements:
      build:
        {{ install_tools(minor) }}
      host:
        - python
      run:
        - python
        {{ system(row.core.system_floor) }}
        {% for spec in row.core.run %}
        - {{ spec }}
        {% endfor %}
      run_constrained:
        - jax =={{ version }}
        # Another channel's jaxlib would own the same files.
        - jaxlib =={{ version }} *_{{ origin }}_*
    test:
      imports:
        - jaxlib.xla_client
    about:
      home: https://github.com/jax-ml/jax
      summary: The jaxlib import package, shared by every backend
      license: Apache-2.0
      license_file: licenses/jaxlib/

  - name: {{ row.pjrt.name }}
    version: "{{ row.pjrt.version }}"
    script: install_output.py
    build:
      skip: {{ row.pjrt.skip }}
      string: {{ origin }}_h{{ PKG_HASH }}_{{ build }}
      run_exports:
        - {{ row.pjrt.name }} =={{ row.pjrt.version }}
      script_env:
        - JAXLIB_PART=pjrt
      {{ hashed_on(row.pjrt.hashed_on) }}
      {{ prebuilt() }}
    requirements:
      build:
        {{ install_tools() }}
      host:
        {% for spec in row.pjrt.host %}
        - {{ spec }}  # [target_platform == build_platform]
        {% endfor %}
      run:
        # A cross build needs none of the target's GPU packages: it spells out what they export.
        {% for spec in row.pjrt.exported %}
        - {{ spec }}  # [target_platform != build_platform]
        {% endfor %}
        {{ system(row.pjrt.system_floor) }}
        {% for spec in row.pjrt.run %}
        - {{ spec }}
        {% endfor %}
    test:
      commands:
        - test -f "$PREFIX/lib/pkgconfig/{{ row.pjrt.name }}.pc"
        {% for command in row.pjrt.test_commands %}
        - {{ command }}
        {% endfor %}
    about:
      home: https://github.com/jax-ml/jax
      summary: XLA's PJRT library for {{ backend }}, usable without Python
      license: Apache-2.0
      license_file: licenses/jaxlib/

  - name: {{ row.plugin.name }}
    version: "{{ row.plugin.version }}"
    script: install_output.py
    build:
      skip: {{ row.plugin.skip or unbuilt }}
      string: {{ abi_tag }}_{{ origin }}_h{{ PKG_HASH }}_{{ build }}
      script_env:
        - JAXLIB_PART=plugin
        - JAXLIB_PYTHON={{ abi }}
      {{ hashed_on(row.plugin.hashed_on) }}
      {{ prebuilt() }}
    requirements:
      build:
        {{ install_tools(minor) }}
      host:
        - python
      run:
        - python
        - {{ pin_subpackage("jaxlib-core", exact=True) }}
        {% if not row.pjrt.skip %}
        - {{ pin_subpackage(row.pjrt.name, exact=True) }}
        {% endif %}
        {{ system(row.plugin.system_floor) }}
        {% for spec in row.plugin.run %}
        - {{ spec }}
        {% endfor %}
      run_constrained:
        - jaxlib =={{ version }} {{ row.label }}_*
        {% for spec in row.plugin.run_constrained %}
        - {{ spec }}
        {% endfor %}
    test:
      imports:
        - {{ row.plugin.module }}
    about:
      home: https://github.com/jax-ml/jax
      summary: JAX's kernels and plugin registration for {{ backend }}
      license: {{ row.plugin.license }}
      license_file: licenses/{{ row.plugin.license_of }}/

  - name: jaxlib
    build:
      skip: {{ unbuilt }}
      number: {{ number }}
      string: {{ row.label }}_{{ abi_tag }}{{ row.cudnn_tag }}_{{ origin }}_h{{ PKG_HASH }}_{{ number }}
      run_exports:
        - {{ pin_subpackage("jaxlib", max_pin="x.x") }}
      # Where no virtual package tells of the device, this keeps the solver from taking the build unasked.
      track_features:
        {% for feature in row.jaxlib.track_features %}
        - {{ feature }}
        {% endfor %}
      {{ hashed_on(["python", "backend", "cudnn_level", "origin", "bazel_settings",
                    "cuda_compiler_version", "github_actions_labels", "release"]) }}
    requirements:
      run:
        - python {{ minor }}.*
        - {{ pin_subpackage("jaxlib-core", exact=True) }}
        {% if not row.plugin.skip %}
        - {{ pin_subpackage(row.plugin.name, exact=True) }}
        {% endif %}
        - jaxlib-doctor >=1.2
        {% for spec in row.jaxlib.run %}
        - {{ spec }}
        {% endfor %}
      run_constrained:
        - jax =={{ version }}
        {% for spec in row.jaxlib.run_constrained %}
        - {{ spec }}
        {% endfor %}
    test:
      requires:
        - jax =={{ version }}
        - macholib  # [osx]
        - packaging
        - pefile    # [win]
        - pip
        - pyelftools
        - pyyaml
        {% if abi == minor %}
        - py-rattler >=0.22  # for the audit; it has no free-threaded build
        {% endif %}
        {% for spec in row.jaxlib.test_requires %}
        - {{ spec }}
        {% endfor %}
      files:
        - backends.yaml
        - jaxlib_recipe
      imports:
        - jaxlib
      commands:
        - pip check
        - python -m jaxlib_recipe.checks {{ backend }}
    about:
      home: https://github.com/jax-ml/jax
      summary: XLA library for JAX
      license: Apache-2.0
      license_file: licenses/jaxlib/

  - name: jaxlib-dev
    script: install_output.py
    build:
      string: {{ origin }}_h{{ PKG_HASH }}_{{ build }}
      run_exports:
        - jaxlib >={{ version }},{{ row.series }}.*
      script_env:
        - JAXLIB_PART=dev
      {{ hashed_on(row.dev.hashed_on) }}
      {{ prebuilt() }}
    requirements:
      build:
        {{ install_tools() }}
    test:
      commands:
        - test -f "$PREFIX/include/xla/ffi/api/ffi.h"                 # [unix]
        - if not exist "%LIBRARY_INC%\xla\ffi\api\ffi.h" exit 1       # [win]
    about:
      home: https://github.com/jax-ml/jax
      summary: XLA's FFI headers, with CMake and pkg-config files
      license: Apache-2.0
      license_file: licenses/jaxlib/

  - name: jax
    script: install_output.py
    build:
      noarch: python
      string: py_{{ build }}
      script_env:
        - JAXLIB_PART=jax
      {{ hashed_on([]) }}
      {{ prebuilt() }}
    requirements:
      build:
        {{ install_tools() }}
      run:
        - jaxlib =={{ version }}
        {% for spec in row.jax.run %}
        - {{ spec }}
        {% endfor %}
    # Every jaxlib's test runs this package.
    about:
      home: https://github.com/jax-ml/jax
      summary: Differentiate, compile and transform NumPy code
      license: Apache-2.0
      license_file: licenses/jax/

  - name: {{ row.selector.name }}
    build:
      noarch: generic
      string: selector_{{ build }}
      {{ hashed_on([]) }}
    requirements:
      run:
        - jaxlib =={{ version }}
      run_constrained:  # in run, boa's conda-build would take the glob for a wrong hash
        - jaxlib =={{ version }} {{ row.selects }}
    about:
      home: https://github.com/jax-ml/jax
      summary: Selects the {{ row.selects }} builds of jaxlib
      license: BSD-3-Clause
      license_file: LICENSE.txt

  - name: jaxlib-doctor
    version: "1.2"
    script: install_output.py
    build:
      noarch: python
      string: py_{{ build }}
      entry_points:
        - jaxlib-doctor = jaxlib_doctor.__main__:main
      script_env:
        - JAXLIB_PART=doctor
      {{ hashed_on([]) }}
      {{ prebuilt() }}
    requirements:
      build:
        {{ install_tools() }}
      run:
        - python >=3.11
    # Every jaxlib's test runs this package.
    about:
      home: https://github.com/jax-ml/jax
      summary: Tells why JAX is not using your GPU
      license: BSD-3-Clause
      license_file: LICENSE.txt

about:
  home: https://github.com/jax-ml/jax
  summary: XLA library for JAX, for CPU, CUDA, ROCm, oneAPI and TPU
  license: Apache-2.0
  license_file: licenses/jaxlib/
  doc_url: https://docs.jax.dev
  dev_url: https://github.com/jax-ml/jax

extra:
  feedstock-name: jaxlib
  recipe-maintainers:
    - jaxlib-feedstock/maintainers
