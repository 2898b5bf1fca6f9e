"""A mock of upstream's build/build.py: the same options, and the same ways to go wrong."""

import argparse
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path

WHEELS = ("jaxlib", "jax-cuda-plugin", "jax-cuda-pjrt", "jax-rocm-plugin", "jax-rocm-pjrt")
FULL_VERSION = r"\d+\.\d+\.\d+"
SM = r"(sm|compute)_\d+[af]?"


def matching(pattern):
    def check(text):
        if not re.fullmatch(pattern, text):
            raise ValueError(text)
        return text

    return check


def parse():
    top = argparse.ArgumentParser()
    add = top.add_subparsers(required=True).add_parser("build", allow_abbrev=False).add_argument
    add("--wheels", default="jaxlib")
    add("--python_version", type=matching(r"3\.\d+(-ft)?"), default=f"3.{sys.version_info.minor}")
    add("--bazel_path", required=True)  # upstream would download a Bazel
    add("--bazel_options", action="append", default=[])
    add("--bazel_startup_options", action="append", default=[])
    add("--output_path", default="dist")
    add("--target_cpu_features", choices=("release", "native", "default"), default="release")
    add("--target_cpu", choices=("darwin_arm64", "darwin_x86_64", "ppc", "aarch64"))
    add("--cuda_major_version", choices=("12", "13"), default="12")
    add("--cuda_version", type=matching(FULL_VERSION))
    add("--cudnn_version", type=matching(FULL_VERSION))
    add("--nccl_version", type=matching(FULL_VERSION))
    add("--cuda_compute_capabilities", type=matching(f"{SM}(,{SM})*"))
    add("--rocm_amdgpu_targets", type=matching(r"gfx\w+(,gfx\w+)*"))
    add("--disable_nccl", action="store_true")
    add("--editable", action="store_true")
    add("--configure_only", action="store_true")
    return top.parse_args()


def options(args, major):
    yield f"--repo_env=HERMETIC_PYTHON_VERSION={args.python_version}"
    if platform.machine() == "x86_64" and args.target_cpu_features != "default":
        yield "--config=" + {"release": "avx_posix", "native": "native_arch_posix"}[args.target_cpu_features]
    if args.disable_nccl:
        yield "--config=nonccl"
    if "cuda" in args.wheels:
        yield f"--config=cuda{major}"
        for name in ("cuda_version", "cudnn_version", "nccl_version", "cuda_compute_capabilities"):
            if value := getattr(args, name):
                yield f"--repo_env=HERMETIC_{name.upper()}={value}"
    if "rocm" in args.wheels:
        yield "--config=rocm"  # only build/rocm/rocm.bazelrc defines it
        yield f"--action_env=TF_ROCM_AMDGPU_TARGETS={args.rocm_amdgpu_targets}"
    yield from args.bazel_options


def main():
    args = parse()
    wheels = args.wheels.split(",")
    if not set(wheels) <= set(WHEELS) or ("cuda" in args.wheels and "rocm" in args.wheels):
        sys.exit(f"cannot build {args.wheels}")
    if any("HERMETIC_PYTHON_VERSION" in option for option in args.bazel_options):
        sys.exit("use --python_version")
    major = (args.cuda_version or args.cuda_major_version)[:2]
    flags = list(options(args, major))
    Path(".jax_configure.bazelrc").write_text("".join(f"build {flag}\n" for flag in flags))
    if args.configure_only:
        return

    # Only the command line counts here. Set in an rc file alone, the copy below matches nothing.
    release = "--repo_env=ML_WHEEL_TYPE=release" in args.bazel_options
    version = re.search(r'"(.*)"', Path("jax/version.py").read_text())[1] + ("" if release else ".dev0+selfbuilt")
    output, built = Path(args.output_path), Path("bazel-bin/jaxlib/tools/dist")
    output.mkdir(parents=True, exist_ok=True)
    for wheel in wheels:
        target = wheel.replace("-", "_").replace("cuda", f"cuda{major}")
        if args.editable and "rocm" in wheel:
            raise KeyError(wheel)
        words = [args.bazel_path, *args.bazel_startup_options, "build", *flags, f"//jaxlib/tools:{target}_wheel"]
        subprocess.run(" ".join(words), shell=True, check=True)  # unquoted, as upstream does
        name = target.replace("rocm", "rocm7")
        for path in built.glob(f"{name}-{version}-*.whl"):
            if args.editable:
                shutil.unpack_archive(path, output / name, "zip")
                shutil.rmtree(next((output / name).glob("*.dist-info")))
                (output / name / "pyproject.toml").write_text(f'[project]\nname = "{name}"\nversion = "{version}"\n')
            else:
                shutil.copyfile(path, output / path.name)


if __name__ == "__main__":
    main()
