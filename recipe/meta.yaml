{% set build = 0 %}

{#- A row of the matrix is one (backend, cudnn_level, origin, release). row.jinja looks up its values. #}
{% if release is defined %}
{% from "row.jinja" import version, series, gpu_version, selector, selects, label, vendor, cudnn_tag, priority,
   minor, abi, abi_tag, unbuilt, core_floor, system_floor, jax_interpreter, jax_needs, core_needs, plugin_needs,
   plugin_allows, pjrt_needs, cuda_major, cudnn_pin, gpu_dev_packages, their_run_exports, local_cuda,
   archive_url, archive_sha256, bazel_range, passed_on with context %}
{% endif %}
{% set pjrt = "jax-" ~ backend ~ "-pjrt" %}
{% set plugin = "jax-" ~ backend ~ "-plugin" %}
{% set number = build + priority | default(0) %}
{% set cuda = cuda_compiler_version | string %}

{% macro each(specs) -%}
        {% for spec in specs %}
        - {{ spec }}
        {% endfor %}
{%- endmacro %}

{#- A file name must mean one content, so each output says which variant keys go into its hash.
    What Bazel compiles depends on the whole row; what comes from wheels is shared between rows. #}
{% set row_keys = "backend cudnn_level origin bazel_settings" %}
{% set binary_keys = "origin" if origin == "wheel" else row_keys %}
{#- Only jaxlib uses these: conda-smithy keeps a key that one output uses, and names jobs after those that all do. #}
{% set ci_keys = "cuda_compiler_version github_actions_labels release" %}
{% macro hashed_on(keys) -%}
      force_use_keys:
        {{ each(keys.split()) }}
      force_ignore_keys:
        {{ each(("channel_targets python " ~ ci_keys).split()) }}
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

{% macro about(summary, license_file="licenses/jaxlib/", license="Apache-2.0") -%}
      home: https://github.com/jax-ml/jax
      summary: {{ summary }}
      license: {{ license }}
      license_file: {{ license_file }}
{%- endmacro %}

package:
  name: jaxlib-split
  version: "{{ version }}"

{% if origin == "source" %}
source:
  url: {{ archive_url }}
  sha256: {{ archive_sha256 }}
  folder: jax
{% endif %}

# build.sh produces the row's wheels, from either origin. Each output then installs its share of them.
build:
  number: {{ build }}
  merge_build_host: false
  script_env:
    - JAXLIB_ROW={{ target_platform }},{{ backend }},{{ cudnn_level }},{{ origin }},{{ release }}
    - JAXLIB_SETTINGS_ID={{ bazel_settings }}
    {% for name in passed_on %}
    - {{ name }}
    {% endfor %}

requirements:
  build:
    - python 3.13.*
    - packaging
    - pip
    - pyyaml
    {% if origin == "source" %}
    - bazel {{ bazel_range }}
    - filelock
    - git
    - psutil
    {% endif %}
  {% if local_cuda %}
  host:
        - cuda-version {{ cuda }}.*
        {{ each(local_cuda) }}
  {% endif %}

outputs:
  - name: jaxlib-core
    script: install_output.py
    build:
      skip: {{ unbuilt }}
      string: {{ abi_tag }}_{{ origin }}_h{{ PKG_HASH }}_{{ build }}
      script_env:
        - JAXLIB_PYTHON={{ abi }}
      {{ hashed_on("python " ~ binary_keys) }}
      {{ prebuilt() }}
    requirements:
      build:
        {{ install_tools(minor) }}
      host:
        - python
      run:
        - python
        {{ system(core_floor) }}
        {{ each(core_needs) }}
      run_constrained:
        - jax =={{ version }}
        # Another channel's jaxlib would own the same files.
        - jaxlib =={{ version }} *_{{ origin }}_*
    test:
      imports:
        - jaxlib.xla_client
    about:
      {{ about("The jaxlib import package, shared by every backend") }}

  - name: {{ pjrt }}
    version: "{{ gpu_version }}"
    script: install_output.py
    build:
      skip: {{ backend == "cpu" }}
      string: {{ origin }}_h{{ PKG_HASH }}_{{ build }}
      run_exports:
        - {{ pjrt }} =={{ gpu_version }}
      {{ hashed_on(binary_keys) }}
      {{ prebuilt() }}
    requirements:
      build:
        {{ install_tools() }}
      host:
        {{ each(gpu_dev_packages) }}  # [target_platform == build_platform]
      run:
        # A cross build needs none of the target's GPU packages: it spells out what they export.
        {{ each(their_run_exports) }}  # [target_platform != build_platform]
        {{ system(system_floor) }}
        {{ each(pjrt_needs) }}
        {% if vendor == "cuda" %}
        - cuda-version >={{ cuda }},<{{ cuda_major + 1 }}
        {% endif %}
    test:
      commands:
        - test -f "$PREFIX/lib/pkgconfig/{{ pjrt }}.pc"
        {% if vendor == "cuda" %}
        # Loads it into a process that has no Python, and so no RPATH but the library's own.
        - LD_PRELOAD="$PREFIX/lib/{{ pjrt }}/xla_cuda_plugin.so" cat /proc/self/maps | grep xla_cuda_plugin.so
        {% endif %}
    about:
      {{ about("XLA's PJRT library for " ~ backend ~ ", usable without Python") }}

  - name: {{ plugin }}
    version: "{{ gpu_version }}"
    script: install_output.py
    build:
      skip: {{ backend == "cpu" or unbuilt }}
      string: {{ abi_tag }}_{{ origin }}_h{{ PKG_HASH }}_{{ build }}
      script_env:
        - JAXLIB_PYTHON={{ abi }}
      {{ hashed_on("python " ~ binary_keys) }}
      {{ prebuilt() }}
    requirements:
      build:
        {{ install_tools(minor) }}
      host:
        - python
      run:
        - python
        - {{ pin_subpackage("jaxlib-core", exact=True) }}
        - {{ pin_subpackage(pjrt, exact=True) }}
        {{ system(system_floor) }}
        {{ each(plugin_needs) }}
      run_constrained:
        - jaxlib =={{ version }} {{ label }}_*
        {{ each(plugin_allows) }}
    test:
      imports:
        - {{ plugin.replace("-", "_") }}
    about:
      {{ about("JAX's kernels and plugin registration for " ~ backend) }}

  - name: jaxlib
    build:
      skip: {{ unbuilt }}
      number: {{ number }}
      string: {{ label }}_{{ abi_tag }}{{ cudnn_tag }}_{{ origin }}_h{{ PKG_HASH }}_{{ number }}
      run_exports:
        - {{ pin_subpackage("jaxlib", max_pin="x.x") }}
      {% if vendor == "rocm" %}
      # No virtual package tells of an AMD GPU, so this keeps the solver from taking ROCm unasked.
      track_features:
        - jaxlib_rocm
      {% endif %}
      {{ hashed_on("python " ~ row_keys ~ " " ~ ci_keys) }}
    requirements:
      run:
        - python {{ minor }}.*
        - {{ pin_subpackage("jaxlib-core", exact=True) }}
        - {{ pin_subpackage(plugin, exact=True) }}  # [backend != "cpu"]
        - jaxlib-doctor >=1.0
        {% if vendor == "cuda" %}
        - __cuda >={{ cuda_major }}
        - libcudnn {{ cudnn_pin }}
        {% endif %}
      run_constrained:
        - jax =={{ version }}
    test:
      requires:
        - jax =={{ version }}
        - packaging
        - pip
        - pyelftools
        - pyyaml
        {% if vendor == "rocm" %}
        - gcc_impl_{{ target_platform }}  # builds the mock ROCm libraries
        {% endif %}
      files:
        - backends.yaml
        - jaxlib_recipe
      imports:
        - jaxlib
      commands:
        - pip check
        - python -m jaxlib_recipe.checks {{ backend }}
    about:
      {{ about("XLA library for JAX") }}

  - name: jaxlib-dev
    script: install_output.py
    build:
      string: {{ origin }}_h{{ PKG_HASH }}_{{ build }}
      run_exports:
        - jaxlib >={{ version }},{{ series }}.*
      {{ hashed_on(binary_keys) }}
      {{ prebuilt() }}
    requirements:
      build:
        {{ install_tools() }}
    test:
      commands:
        - test -f "$PREFIX/include/xla/ffi/api/ffi.h"                 # [unix]
        - if not exist "%LIBRARY_INC%\xla\ffi\api\ffi.h" exit 1       # [win]
    about:
      {{ about("XLA's FFI headers, with CMake and pkg-config files") }}

  - name: jax
    script: install_output.py
    build:
      noarch: python
      string: py_{{ build }}
      {{ hashed_on("") }}
      {{ prebuilt() }}
    requirements:
      build:
        {{ install_tools() }}
      run:
        - python {{ jax_interpreter }}
        - jaxlib =={{ version }}
        {{ each(jax_needs) }}
    # Every jaxlib's test runs this package.
    about:
      {{ about("Differentiate, compile and transform NumPy code", "licenses/jax/") }}

  - name: {{ selector }}
    build:
      noarch: generic
      string: selector_{{ build }}
      {{ hashed_on("") }}
    requirements:
      run:
        - jaxlib =={{ version }}
      run_constrained:  # in run, boa's conda-build would take the glob for a wrong hash
        - jaxlib =={{ version }} {{ selects }}
    about:
      {{ about("Selects the " ~ selects ~ " builds of jaxlib", "LICENSE.txt", "BSD-3-Clause") }}

  - name: jaxlib-doctor
    version: "1.0"  # raise it when jaxlib_doctor/ or backends.yaml changes
    script: install_output.py
    build:
      noarch: python
      string: py_0
      number: 0
      entry_points:
        - jaxlib-doctor = jaxlib_doctor.cli:main
      {{ hashed_on("") }}
      {{ prebuilt() }}
    requirements:
      build:
        {{ install_tools() }}
      run:
        - python >=3.11
    # Every jaxlib's test runs this package.
    about:
      {{ about("Tells why JAX is not using your GPU", "LICENSE.txt", "BSD-3-Clause") }}

about:
  home: https://github.com/jax-ml/jax
  summary: XLA library for JAX, for CPU, CUDA and ROCm
  license: Apache-2.0
  license_file: licenses/jaxlib/
  doc_url: https://docs.jax.dev
  dev_url: https://github.com/jax-ml/jax

extra:
  feedstock-name: jaxlib
  recipe-maintainers:
    - jaxlib-feedstock/maintainers
