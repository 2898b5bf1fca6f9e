load("@cuda//:defs.bzl", "NVCC")
load("@wheel_settings//:defs.bzl", "PYTHON")

package(default_visibility = ["//visibility:public"])

exports_files(["xla_client.py"])

cc_binary(
    name = "_jax.so",
    srcs = ["extension.c"],
    linkopts = ["-Wl,-rpath,$$ORIGIN/../_solib_k8"],  # a leftover, as in upstream's wheels
    linkshared = True,
    local_defines = ['PYTHON=\\"%s\\"' % PYTHON],
    deps = ["@xla"],
)

cc_binary(
    name = "pjrt.so",
    srcs = ["pjrt.c"],
    linkshared = True,
    deps = ["@xla"],
)

genrule(
    name = "kernel",
    srcs = ["kernel.cu"],
    outs = [
        "kernel.fatbin",
        "kernel.headers",
    ],
    cmd = " && ".join([
        NVCC + " --no-compress -fatbin $< -o $(location kernel.fatbin)",
        NVCC.split(" -gencode")[0] + " -M $< > $(location kernel.headers)",
    ]) if NVCC else "touch $(OUTS)",
)
