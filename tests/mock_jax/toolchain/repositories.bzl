"""What upstream downloads, or reads from --repo_env."""

_DOWNLOADABLE = {
    "CUDA": "12.8.1 12.9.0 12.9.1 12.9.2 13.0.0 13.0.1 13.1.0 13.1.1 13.2.0",
    "CUDNN": "9.8.0 9.10.2 9.12.0 9.17.0 9.20.0",
    "NCCL": "2.27.7 2.28.9 2.29.2 2.29.3 2.29.7 2.30.4",
}
_LOCAL_FOLDERS = {"CUDA": "include lib bin nvvm nvml", "CUDNN": "include lib", "NCCL": "include lib"}
_READ = """HERMETIC_PYTHON_VERSION HERMETIC_CUDA_VERSION HERMETIC_CUDNN_VERSION HERMETIC_NCCL_VERSION
HERMETIC_CUDA_COMPUTE_CAPABILITIES ML_WHEEL_TYPE ROCM_PATH TF_NEED_CUDA TF_NEED_ROCM TF_ROCM_AMDGPU_TARGETS"""

def _xla_archive(ctx):
    ctx.execute(["cp", "-R", str(ctx.workspace_root) + "/stubs/xla/.", "."])
    ctx.patch(ctx.workspace_root.get_child("third_party/xla/upstreams_fix.patch"), 1)

xla_archive = repository_rule(implementation = _xla_archive, local = True)

def _cuda(ctx, env):
    """The command that compiles a kernel. With no local CUDA there is none: upstream would download one."""
    command = []
    for part, versions in _DOWNLOADABLE.items():
        local, version = ctx.getenv("LOCAL_%s_PATH" % part), env["HERMETIC_%s_VERSION" % part]
        if local:
            for folder in _LOCAL_FOLDERS[part].split(" "):
                if not ctx.path(local).get_child(folder).exists:
                    fail("LOCAL_%s_PATH lacks %s" % (part, folder))
            command += ([local + "/bin/nvcc"] if part == "CUDA" else []) + ["-I%s/include" % local]
        elif version not in versions.split(" "):
            fail("There is no %s %s to download" % (part, version))
    for capability in (env["HERMETIC_CUDA_COMPUTE_CAPABILITIES"] or "sm_80").split(","):
        kind, _, target = capability.partition("_")
        if kind not in ("sm", "compute") or not target.removesuffix("a").isdigit():
            fail("Invalid compute capability: " + capability)
        command += ["-gencode=arch=compute_%s,code=sm_%s" % (target, target)] if command else []
    return command

def _toolchain(ctx):
    env = {name: ctx.getenv(name, "") for name in _READ.replace("\n", " ").split(" ")}
    if env["TF_NEED_ROCM"] and env["ROCM_PATH"].strip() and not ctx.path(env["ROCM_PATH"]).exists:
        fail("ROCM_PATH does not exist")
    version = ctx.read(ctx.workspace_root.get_child("jax/version.py")).split('"')[1]
    values = {
        "ENV": env,
        "NVCC": _cuda(ctx, env) if env["TF_NEED_CUDA"] else [],
        "VERSION": version + ("" if env["ML_WHEEL_TYPE"] == "release" else ".dev0+selfbuilt"),
    }
    ctx.file("BUILD")
    ctx.file("defs.bzl", "".join(["%s = %r\n" % pair for pair in values.items()]))

toolchain = repository_rule(implementation = _toolchain)

def _python_packages(ctx):
    """pip fetches these, so Bazel's cache and --repository_disable_download do not apply."""
    python = ctx.getenv("HERMETIC_PYTHON_VERSION")
    lock = ctx.workspace_root.get_child("build/requirements_lock_%s.txt" % python.replace(".", "_").replace("-", "_"))
    if not lock.exists:
        fail("There is no lock for Python " + python)
    if ctx.read(lock):
        isolated = [] if ctx.getenv("RULES_PYTHON_PIP_ISOLATED") == "0" else ["--isolated"]
        words = ["wheel", "--disable-pip-version-check", "--ignore-requires-python", "--no-cache-dir", "-r", lock]
        done = ctx.execute([ctx.getenv("MOCK_HERMETIC_PYTHON"), "-m", "pip"] + isolated + words)
        if done.return_code:
            fail(done.stderr)
    ctx.file("BUILD", 'filegroup(name = "pypi", visibility = ["//visibility:public"])')

python_packages = repository_rule(implementation = _python_packages)
