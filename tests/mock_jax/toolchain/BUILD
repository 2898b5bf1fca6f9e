package(default_visibility = ["//visibility:public"])

exports_files([
    "gpu_wrapper",
    "pack.py",
])

config_setting(
    name = "aarch64",
    constraint_values = ["@platforms//cpu:aarch64"],
)

config_setting(
    name = "unstripped",
    values = {"strip": "never"},
)

config_setting(
    name = "macos_11",
    values = {
        "macos_minimum_os": "11.0",
        "host_macos_minimum_os": "11.0",
    },
)
