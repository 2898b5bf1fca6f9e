"""A mock of upstream's build/build.py: the same options, and the same ways to go wrong. It checks no value."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

WHEELS = ("jaxlib", "jax-cuda-plugin", "jax-cuda-pjrt", "jax-rocm-plugin", "jax-rocm-pjrt")
CUDA_OPTIONS = ("--cuda_version", "--cudnn_version", "--nccl_version", "--cuda_compute_capabilities")


def parse():
    top = argparse.ArgumentParser()
    add = top.add_subparsers(required=True).add_parser("build").add_argument
    add("--wheels", default="jaxlib")
    add("--python_version", default=f"3.{sys.version_info.minor}")
    add("--bazel_path", required=True)  # upstream would download a Bazel
    add("--bazel_options", action="append", default=[])
    add("--bazel_startup_options", action="append", default=[])
    add("--output_path", type=Path, default="dist")
    add("--local_xla_path", default=os.environ.get("JAXCI_XLA_GIT_DIR"))
    add("--target_cpu_features", choices=("release", "native", "default"), default="release")
    add("--target_cpu", choices=("darwin_arm64", "darwin_x86_64", "ppc", "aarch64"))
    add("--cuda_major_version", default="12")
    add("--rocm_amdgpu_targets", default="gfx900")
    for name in CUDA_OPTIONS:
        add(name)
    for name in ("--disable_nccl", "--editable", "--configure_only", "--dry_run"):
        add(name, action="store_true")
    return top.parse_args()


def configured(args, major):
    """These reach Bazel through .jax_configure.bazelrc alone."""
    if args.local_xla_path:
        yield from (f"--override_{kind}=xla={args.local_xla_path}" for kind in ("repository", "module"))
    if args.target_cpu:
        yield f"--cpu={args.target_cpu}"
    if args.disable_nccl:
        yield "--config=nonccl"
    if args.target_cpu_features == "native":
        yield "--config=native_arch_posix"
    elif args.target_cpu_features == "release" and platform.machine() == "x86_64":
        yield "--config=avx_posix"
    if "cuda" in args.wheels:
        yield f"--config=cuda{major}"
        for name in (option.lstrip("-") for option in CUDA_OPTIONS):
            if value := vars(args).get(name):
                yield f"--repo_env=HERMETIC_{name.upper()}={value}"
    if "rocm" in args.wheels:
        yield "--config=rocm"  # only build/rocm/rocm.bazelrc defines it
        yield f"--action_env=TF_ROCM_AMDGPU_TARGETS={args.rocm_amdgpu_targets}"
    yield from args.bazel_options


def copy_out(args, name):
    """Whatever is under bazel-bin, old or new, even if nothing was built."""
    release = "--repo_env=ML_WHEEL_TYPE=release" in args.bazel_options  # an rc file is too late for this
    found = list(Path("bazel-bin/jaxlib/tools/dist").glob(f"{name}*{'' if release else 'selfbuilt'}-[cp][py]*.whl"))
    args.output_path.mkdir(parents=True, exist_ok=True)
    if args.editable:
        folder = args.output_path / name
        shutil.unpack_archive(found[0], folder, "zip")
        shutil.rmtree(next(folder.glob("*.dist-info")))
        (folder / "pyproject.toml").write_text(f'[project]\nname = "{name}"\nversion = "0"\n')
    for path in () if args.editable else found:
        shutil.copyfile(path, args.output_path / path.name)


def main():
    args = parse()
    wheels = args.wheels.split(",")
    if not set(wheels) <= set(WHEELS) or ("cuda" in args.wheels and "rocm" in args.wheels):
        sys.exit(f"cannot build {args.wheels}")
    if any("HERMETIC_PYTHON_VERSION" in option for option in args.bazel_options):
        sys.exit("use --python_version")
    major = (args.cuda_version or args.cuda_major_version)[:2]
    typed = [f"--repo_env=HERMETIC_PYTHON_VERSION={args.python_version}", "--verbose_failures=true"]
    Path(".jax_configure.bazelrc").write_text("".join(f"build {flag}\n" for flag in [*typed, *configured(args, major)]))
    typed += ["--config=cuda_libraries_from_stubs"] if "cuda" in args.wheels else []
    names = [wheel.replace("-", "_").replace("cuda", f"cuda{major}") for wheel in wheels]
    for name in () if args.configure_only or args.dry_run else names:
        if args.editable and "rocm" in name:
            raise KeyError(name)
        words = [args.bazel_path, *args.bazel_startup_options, "build", *typed, f"//jaxlib/tools:{name}_wheel"]
        subprocess.run(" ".join(words), shell=True, check=True)  # unquoted, as upstream does
    for name in names:
        copy_out(args, name.replace("rocm", "rocm*"))


if __name__ == "__main__":
    main()
