# Written by `scripts/feedstock rerender` from backends.yaml and releases/. Edit those instead.

# The Nth entries of these keys are the Nth row of the matrix.
zip_keys:
  - - backend
    - cudnn_level
    - origin
    - release
    - cuda_compiler_version
    - github_actions_labels

backend:
  - "cpu"     # [linux64]
  - "cuda12"  # [linux64]
  - "cuda13"  # [linux64]
  - "cuda13"  # [linux64]
  - "rocm7"   # [linux64]
  - "rocm10"  # [linux64]
  - "oneapi"  # [linux64]
  - "cpu"     # [linux and aarch64]
  - "cuda12"  # [linux and aarch64]
  - "cuda13"  # [linux and aarch64]
  - "cuda13"  # [linux and aarch64]
  - "cpu"     # [osx and arm64]
  - "cpu"     # [win64]
  - "cpu"     # [linux64]
  - "cuda12"  # [linux64]
  - "cuda13"  # [linux64]
  - "cuda13"  # [linux64]
  - "rocm7"   # [linux64]
  - "cpu"     # [linux and aarch64]
  - "cuda12"  # [linux and aarch64]
  - "cuda13"  # [linux and aarch64]
  - "cuda13"  # [linux and aarch64]
  - "cpu"     # [osx and arm64]
  - "cpu"     # [osx and x86_64]

cudnn_level:
  - "none"  # [linux64]
  - "9.10"  # [linux64]
  - "9.12"  # [linux64]
  - "9.20"  # [linux64]
  - "none"  # [linux64]
  - "none"  # [linux64]
  - "none"  # [linux64]
  - "none"  # [linux and aarch64]
  - "9.10"  # [linux and aarch64]
  - "9.12"  # [linux and aarch64]
  - "9.20"  # [linux and aarch64]
  - "none"  # [osx and arm64]
  - "none"  # [win64]
  - "none"  # [linux64]
  - "9.10"  # [linux64]
  - "9.12"  # [linux64]
  - "9.20"  # [linux64]
  - "none"  # [linux64]
  - "none"  # [linux and aarch64]
  - "9.10"  # [linux and aarch64]
  - "9.12"  # [linux and aarch64]
  - "9.20"  # [linux and aarch64]
  - "none"  # [osx and arm64]
  - "none"  # [osx and x86_64]

origin:
  - "wheel"   # [linux64]
  - "wheel"   # [linux64]
  - "wheel"   # [linux64]
  - "wheel"   # [linux64]
  - "wheel"   # [linux64]
  - "wheel"   # [linux64]
  - "wheel"   # [linux64]
  - "wheel"   # [linux and aarch64]
  - "wheel"   # [linux and aarch64]
  - "wheel"   # [linux and aarch64]
  - "wheel"   # [linux and aarch64]
  - "wheel"   # [osx and arm64]
  - "wheel"   # [win64]
  - "source"  # [linux64]
  - "source"  # [linux64]
  - "source"  # [linux64]
  - "source"  # [linux64]
  - "source"  # [linux64]
  - "source"  # [linux and aarch64]
  - "source"  # [linux and aarch64]
  - "source"  # [linux and aarch64]
  - "source"  # [linux and aarch64]
  - "source"  # [osx and arm64]
  - "source"  # [osx and x86_64]

release:
  - "0.12.1"  # [linux64]
  - "0.12.1"  # [linux64]
  - "0.12.1"  # [linux64]
  - "0.12.1"  # [linux64]
  - "0.12.0"  # [linux64]
  - "0.12.0"  # [linux64]
  - "0.11.2"  # [linux64]
  - "0.12.1"  # [linux and aarch64]
  - "0.12.1"  # [linux and aarch64]
  - "0.12.1"  # [linux and aarch64]
  - "0.12.1"  # [linux and aarch64]
  - "0.12.1"  # [osx and arm64]
  - "0.12.1"  # [win64]
  - "0.10.2"  # [linux64]
  - "0.10.2"  # [linux64]
  - "0.10.2"  # [linux64]
  - "0.10.2"  # [linux64]
  - "0.10.2"  # [linux64]
  - "0.10.2"  # [linux and aarch64]
  - "0.10.2"  # [linux and aarch64]
  - "0.10.2"  # [linux and aarch64]
  - "0.10.2"  # [linux and aarch64]
  - "0.10.2"  # [osx and arm64]
  - "0.10.2"  # [osx and x86_64]

cuda_compiler_version:
  - "None"  # [linux64]
  - "12.9"  # [linux64]
  - "13.1"  # [linux64]
  - "13.1"  # [linux64]
  - "None"  # [linux64]
  - "None"  # [linux64]
  - "None"  # [linux64]
  - "None"  # [linux and aarch64]
  - "12.9"  # [linux and aarch64]
  - "13.1"  # [linux and aarch64]
  - "13.1"  # [linux and aarch64]
  - "None"  # [osx and arm64]
  - "None"  # [win64]
  - "None"  # [linux64]
  - "12.9"  # [linux64]
  - "13.1"  # [linux64]
  - "13.1"  # [linux64]
  - "None"  # [linux64]
  - "None"  # [linux and aarch64]
  - "12.9"  # [linux and aarch64]
  - "13.1"  # [linux and aarch64]
  - "13.1"  # [linux and aarch64]
  - "None"  # [osx and arm64]
  - "None"  # [osx and x86_64]

github_actions_labels:
  - "hosted"                    # [linux64]
  - "hosted"                    # [linux64]
  - "hosted"                    # [linux64]
  - "hosted"                    # [linux64]
  - "hosted"                    # [linux64]
  - "hosted"                    # [linux64]
  - "hosted"                    # [linux64]
  - "hosted"                    # [linux and aarch64]
  - "hosted"                    # [linux and aarch64]
  - "hosted"                    # [linux and aarch64]
  - "hosted"                    # [linux and aarch64]
  - "hosted"                    # [osx and arm64]
  - "hosted"                    # [win64]
  - "self-hosted@jaxlib-large"  # [linux64]
  - "self-hosted@jaxlib-large"  # [linux64]
  - "self-hosted@jaxlib-large"  # [linux64]
  - "self-hosted@jaxlib-large"  # [linux64]
  - "self-hosted@jaxlib-large"  # [linux64]
  - "self-hosted@jaxlib-large"  # [linux and aarch64]
  - "self-hosted@jaxlib-large"  # [linux and aarch64]
  - "self-hosted@jaxlib-large"  # [linux and aarch64]
  - "self-hosted@jaxlib-large"  # [linux and aarch64]
  - "self-hosted@jaxlib-large"  # [osx and arm64]
  - "self-hosted@jaxlib-large"  # [osx and x86_64]

# One job builds every Python, and skips those that its release lacks.
python:
  - 3.11.* *_cpython
  - 3.12.* *_cpython
  - 3.13.* *_cp313
  - 3.14.* *_cp314
is_python_min:
  - false
  - false
  - false
  - false

# `build --origin source` puts a digest of its settings here, to change the packages' hash.
bazel_settings:
  - default

channel_targets:
  - my-jax-channel main
