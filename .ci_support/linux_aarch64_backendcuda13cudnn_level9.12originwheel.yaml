backend:
- cuda13
bazel_settings:
- default
channel_sources:
- conda-forge
channel_targets:
- my-jax-channel main
cuda_compiler_version:
- '13.1'
cudnn_level:
- '9.12'
docker_image:
- quay.io/condaforge/linux-anvil-aarch64:alma9
github_actions_labels:
- hosted
origin:
- wheel
pin_run_as_build:
  python:
    min_pin: x.x
    max_pin: x.x
python:
- 3.11.* *_cpython
- 3.12.* *_cpython
- 3.13.* *_cp313
- 3.14.* *_cp314
release:
- 0.12.1
target_platform:
- linux-aarch64
zip_keys:
- - backend
  - cudnn_level
  - origin
  - release
  - cuda_compiler_version
  - github_actions_labels
