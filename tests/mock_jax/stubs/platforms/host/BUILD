platform(
    name = "host",
    constraint_values = [
        "//os:linux",
        "//cpu:x86_64",
    ],
    visibility = ["//visibility:public"],
)
