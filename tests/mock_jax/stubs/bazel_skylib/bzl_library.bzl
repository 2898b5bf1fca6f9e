"""A stub: only Bazel's own Java toolchains load it."""

def bzl_library(**_):
    pass
