MACOSX_DEPLOYMENT_TARGET:
- '11.0'
MACOSX_SDK_VERSION:
- '11.0'
backend:
- cpu
bazel_settings:
- default
channel_sources:
- conda-forge
channel_targets:
- my-jax-channel main
cudnn_level:
- none
macos_machine:
- x86_64-apple-darwin13.4.0
origin:
- source
pin_run_as_build:
  python:
    min_pin: x.x
    max_pin: x.x
python:
- 3.11.* *_cpython
- 3.12.* *_cpython
- 3.13.* *_cp313
- 3.14.* *_cp314
target_platform:
- osx-64
zip_keys:
- - backend
  - cudnn_level
  - origin
