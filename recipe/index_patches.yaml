# What a channel's index says of a package beyond what the package says itself. `build` and `publish` apply this file
# to every package in the channel, so an edit needs no rebuild and reaches what is published already.

# Packages that are the PyPI project of the same name. Without this, pixi installs PyPI's copy over ours.
pypi_names: [jax, jaxlib, "jax-*-plugin", "jax-*-pjrt", libtpu]

# Each package that matches the spec `packages` gets the constraint `add`. `ecosystem` finds new ones.
# The doctor has a copy of those on libraries, in jaxlib_doctor/known_breaks.json.
constraints:
  - packages: "jax >=0.11"
    add: "flax >0.12.6"
    why: "`from flax import nnx` raises"
  - packages: "jaxlib * cuda13*"
    add: "__cuda_arch >=7.5"
    why: CUDA 13 has dropped older GPUs, and build number 0 does not say so
  - packages: "jaxlib * cuda12*"
    add: "__cuda_arch >=5.0"
    why: the same, for CUDA 12
