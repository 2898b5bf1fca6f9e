load("//toolchain:rules.bzl", "wheel")

wheel(
    name = "jaxlib_wheel",
    contents = {
        "//jaxlib:_jax": "jaxlib",
        "//jaxlib:xla_client.py": "jaxlib",
        "ffi.h": "jaxlib/include/xla/ffi/api",
    },
    project = "jaxlib",
)

BACKENDS = {
    "cuda12": "cuda12",
    "cuda13": "cuda13",
    "rocm": "rocm7",
}

[
    wheel(
        name = "jax_%s_plugin_wheel" % target,
        contents = {"//jaxlib:kernel": "jax_%s_plugin" % backend},
        project = "jax_%s_plugin" % backend,
    )
    for target, backend in BACKENDS.items()
]

[
    wheel(
        name = "jax_%s_pjrt_wheel" % target,
        contents = {"//jaxlib:pjrt": "jax_plugins/xla_%s/xla_%s_plugin.so" % (backend, target[:4])},
        project = "jax_%s_pjrt" % backend,
    )
    for target, backend in BACKENDS.items()
]
