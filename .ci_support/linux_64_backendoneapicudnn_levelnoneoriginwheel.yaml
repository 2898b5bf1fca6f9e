backend:
- oneapi
bazel_settings:
- default
channel_sources:
- conda-forge
channel_targets:
- my-jax-channel main
cuda_compiler_version:
- None
cudnn_level:
- none
docker_image:
- quay.io/condaforge/linux-anvil-x86_64:alma9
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
- 0.11.2
target_platform:
- linux-64
zip_keys:
- - backend
  - cudnn_level
  - origin
  - release
  - cuda_compiler_version
  - github_actions_labels
