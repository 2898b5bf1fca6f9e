load("@toolchain//:defs.bzl", "ENV")
load("//toolchain:rules.bzl", "kernel", "library", "objects")

package(default_visibility = ["//visibility:public"])

exports_files(["xla_client.py"])

objects(
    name = "xla",
    srcs = ["@xla//:compiler.c"],
    passes = 40,
)

objects(
    name = "extension",
    srcs = ["extension.c"],
    copts = ['-DPYTHON="%s"' % ENV["HERMETIC_PYTHON_VERSION"]],
)

objects(
    name = "api",
    srcs = ["pjrt.c"],
)

[
    library(
        name = name,
        objects = [
            own,
            "xla",
        ],
    )
    for name, own in (("_jax", "extension"), ("pjrt", "api"))
]

kernel(
    name = "kernel",
    src = "kernel.cu",
)
