"""Compiling and packing, with the machine's gcc for every platform."""

load("@toolchain//:defs.bzl", "ENV", "NVCC", "VERSION")

def _run(ctx, inputs, outputs, words):
    ctx.actions.run_shell(
        inputs = inputs,
        outputs = outputs,
        command = 'exec "$@"',
        arguments = [getattr(word, "path", word) for word in words],
        use_default_shell_env = True,
    )

def _objects(ctx):
    sources, objects = list(ctx.files.srcs), []
    for number in range(ctx.attr.passes):  # enough actions that a cache's hit rate means something
        sources.append(ctx.actions.declare_file("pass_%d.c" % number))
        ctx.actions.write(sources[-1], "int xla_pass_%d(void) { return %d; }" % (number, number))
    for source in sources:
        objects.append(ctx.actions.declare_file(source.basename + ".o"))
        flags = ctx.fragments.cpp.copts + ctx.attr.copts
        _run(ctx, [source], objects[-1:], ["gcc", "-fPIC", "-c", source, "-o", objects[-1]] + flags)
    return DefaultInfo(files = depset(objects))

objects = rule(
    implementation = _objects,
    attrs = {"srcs": attr.label_list(allow_files = True), "copts": attr.string_list(), "passes": attr.int()},
    fragments = ["cpp"],
)

def _library(ctx):
    out = ctx.actions.declare_file(ctx.label.name + ".so")
    leftover = "-Wl,-rpath,$ORIGIN/../_solib_k8"  # as in upstream's wheels
    _run(ctx, ctx.files.objects, [out], ["gcc", "-shared", leftover, "-o", out] + ctx.files.objects)
    return DefaultInfo(files = depset([out]))

library = rule(implementation = _library, attrs = {"objects": attr.label_list()})

def _kernel(ctx):
    outputs = [ctx.actions.declare_file("kernel." + suffix) for suffix in ("fatbin", "notes")]
    nccl = "" if NVCC or "no_nccl_support" in ctx.var else ENV["HERMETIC_NCCL_VERSION"]
    inputs = [ctx.file._wrapper, ctx.file.src]
    _run(ctx, inputs, outputs, inputs + outputs + [nccl] + NVCC)
    return DefaultInfo(files = depset(outputs))

kernel = rule(
    implementation = _kernel,
    attrs = {
        "src": attr.label(allow_single_file = True),
        "_wrapper": attr.label(default = ":gpu_wrapper", allow_single_file = True),
    },
)

def _wheel(ctx):
    seen = ctx.attr.seen
    if ENV["TF_NEED_CUDA"] and seen["machine"] != "x86_64":
        fail("No matching toolchain: there is no cross toolchain with CUDA")
    python = ENV["HERMETIC_PYTHON_VERSION"]
    abi = "cp" + python.replace(".", "").replace("-ft", "t")
    tag = "py3-none" if ctx.attr.project.endswith("pjrt") else abi.removesuffix("t") + "-" + abi
    out = ctx.actions.declare_file("dist/%s-%s-%s-manylinux_2_27_%s.whl" % (ctx.attr.project, VERSION, tag, seen["machine"]))
    record = ctx.actions.declare_file(ctx.label.name + "_settings/configuration.json")
    ctx.actions.write(record, json.encode(seen | {
        "copts": ctx.fragments.cpp.copts,
        "variables": ctx.var,
        "repo_env": ENV,
        "action_env": ctx.configuration.default_shell_env,
    }))
    places = {file: place for target, place in ctx.attr.contents.items() for file in target.files.to_list()}
    places[record] = ctx.attr.project
    words = ["python3", ctx.file._pack, out] + ["%s=%s" % (file.path, place) for file, place in places.items()]
    _run(ctx, [ctx.file._pack] + places.keys(), [out], words)
    return DefaultInfo(files = depset([out]))

_wheel_rule = rule(
    implementation = _wheel,
    attrs = {
        "project": attr.string(),
        "contents": attr.label_keyed_string_dict(allow_files = True),
        "seen": attr.string_dict(),
        "_pack": attr.label(default = ":pack.py", allow_single_file = True),
        "_python_packages": attr.label(default = "@pypi"),
    },
    fragments = ["cpp"],
)

def _either(setting, name, value, otherwise):
    return select({"//toolchain:" + setting: {name: value}, "//conditions:default": {name: otherwise}})

def wheel(**attributes):
    """`contents` maps a file to its folder, or to its path if that ends in .so."""
    seen = _either("aarch64", "machine", "aarch64", "x86_64") | _either("unstripped", "strip", "never", "sometimes")
    _wheel_rule(seen = seen | _either("macos_11", "macos", "11.0", "the SDK's"), **attributes)
