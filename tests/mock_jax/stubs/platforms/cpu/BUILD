package(default_visibility = ["//visibility:public"])

constraint_setting(name = "cpu")

[
    constraint_value(
        name = name,
        constraint_setting = "cpu",
    )
    for name in ("x86_64", "aarch64")
]
