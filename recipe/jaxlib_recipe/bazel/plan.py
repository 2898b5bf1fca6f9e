"""A Bazel build as a pure value: the rc file, the calls of build/build.py, and the wheels to expect.

build.py joins its arguments and runs them in a shell. So the calls hold only our own words, and whatever a
user typed goes into the rc file, quoted.
"""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..backends import catalog
from ..errors import UsageError
from ..handover import abi_tag
from ..rows import Row
from .remote import Address
from .settings import Settings

HOME = ".feedstock"  # in the source tree: all that the driver writes there
RC_FILE = f"{HOME}/bazelrc"
DIST = f"{HOME}/dist"
BAZEL = f"{HOME}/bazel"
CONFIG = "feedstock"
ROCM_RC_FILE = "build/rocm/rocm.bazelrc"
GB_PER_JOB = 2
REMOTE_JOBS = 200


@dataclass(frozen=True, kw_only=True)
class Host:
    """The machine that builds, and where things go on it."""

    platform: str
    cores: int
    memory_gb: int
    cache: Path
    output_base: Path
    salt: str  # changes with what Bazel reads from outside its workspace


@dataclass(frozen=True, kw_only=True)
class Goal:
    version: str  # as the wheels will have it
    release: bool = True
    editable: bool = False
    jaxlib_only: bool = False


@dataclass(frozen=True, kw_only=True)
class Call:
    python: str
    arguments: tuple[str, ...]
    expected: tuple[str, ...]  # in DIST


@dataclass(frozen=True, kw_only=True)
class Plan:
    row: Row
    settings: Settings
    host: Host
    targets: tuple[str, ...]
    flags: tuple[str, ...]
    logins: tuple[Address, ...]
    calls: tuple[Call, ...]

    @property
    def rc(self) -> str:
        # As a config that comes last on the command line, these win over upstream's configs.
        lines = [f"startup {quote(f'--output_base={self.host.output_base}')}"]
        return "\n".join(lines + [f"build:{CONFIG} {quote(flag)}" for flag in self.flags]) + "\n"

    def __str__(self) -> str:
        settings = self.settings
        resolved = {
            "targets": " ".join(self.targets) or "none",
            "CPU baseline": settings.cpu_baseline,
            "debug": settings.debug,
            "NCCL": settings.nccl and bool(self.row.backend.vendor),
            "XLA": " + ".join([settings.src_xla or "upstream's", *settings.xla_patch]),
            "local CUDA": settings.local_cuda and bool(self.row.cudnn),
        }
        lines = [
            "# settings",
            *(f"{name}: {value}" for name, value in resolved.items()),
            f"# {RC_FILE}",
            self.rc.strip(),
        ]
        for call in self.calls:
            lines += [f"# gives {', '.join(call.expected)}", shlex.join(["python", *call.arguments])]
        return "\n".join(lines)


def quote(flag: str) -> str:
    return '"' + flag.replace("\\", "\\\\").replace('"', '\\"') + '"'


def local_cuda_root(row: Row, cache: Path) -> Path:
    """The same on every run, unlike conda-build's prefix."""
    return cache / "local-cuda" / f"{row.backend.name}-cudnn{row.cudnn}"


def patched_xla(output_base: Path) -> Path:
    return output_base.with_name(f"{output_base.name}-xla")


def rocm_root(row: Row, settings: Settings) -> Path:
    return Path(settings.rocm_path or row.backend.system_root)


def helper_path(address: Address) -> str:
    return f"{HOME}/login-{address.host}"


def make_plan(row: Row, settings: Settings, host: Host, goal: Goal) -> Plan:
    if goal.editable and (len(row.pythons) > 1 or (row.backend.vendor == "rocm" and not goal.jaxlib_only)):
        raise UsageError("--editable takes one Python, and upstream has no editable ROCm plugin. Build wheels instead.")
    if settings.cpu_baseline == "native" and row.platform != host.platform:
        raise UsageError(f"--cpu-baseline native means this CPU, which is not a {row.platform} one. Leave it out.")
    targets = tuple(settings.targets_for(row))
    cache = executor = None
    if "://" in settings.bazel_cache:
        cache = Address.parse(settings.bazel_cache, "--bazel-cache", ("http", "https", "grpc", "grpcs"))
    if settings.remote_executor:
        executor = Address.parse(settings.remote_executor, "--remote-executor", ("grpc", "grpcs"))
        if cache and cache.url.startswith("http"):
            raise UsageError("Bazel cannot use a remote executor with an HTTP cache. Use a grpc(s):// cache, or none.")
    logins = tuple(address for address in (cache, executor) if address and address.login)
    flags = (
        *_vendor_flags(row, settings, host, targets, goal),
        *_machine_flags(settings, host),
        *_cache_flags(settings, host, cache, executor),
        *(f"--credential_helper={address.host}=%workspace%/{helper_path(address)}" for address in logins),
        *(["--config=debug"] if settings.debug else []),
        *_xla_flags(settings, host),
        *settings.build_param,
    )
    calls = tuple(_call(row, settings, host, goal, targets, python) for python in row.pythons)
    return Plan(row=row, settings=settings, host=host, targets=targets, flags=flags, logins=logins, calls=calls)


def _vendor_flags(row: Row, settings: Settings, host: Host, targets: tuple[str, ...], goal: Goal) -> Iterator[str]:
    if goal.jaxlib_only:
        return
    if row.cudnn and settings.local_cuda:
        for part in ("cuda", "cudnn", "nccl"):
            yield f"--repo_env=LOCAL_{part.upper()}_PATH={local_cuda_root(row, host.cache) / part}"
    if row.backend.vendor == "rocm":
        yield "--config=rocm_release_wheel"
        for scope in ("repo_env", "action_env"):  # upstream's rc file sets the one, and build.py the other
            yield f"--{scope}=ROCM_PATH={rocm_root(row, settings)}"
            yield f"--{scope}=TF_ROCM_AMDGPU_TARGETS={','.join(targets)}"


def _machine_flags(settings: Settings, host: Host) -> Iterator[str]:
    memory = settings.memory or max(1, host.memory_gb * 9 // 10)
    jobs = REMOTE_JOBS if settings.remote_executor else max(1, min(host.cores, memory // GB_PER_JOB))
    yield f"--jobs={settings.jobs or jobs}"
    yield f"--local_resources=memory={memory * 1024}"


def _cache_flags(settings: Settings, host: Host, cache: Address | None, executor: Address | None) -> Iterator[str]:
    # conda-build's PATH differs on every run, and would be part of every action's key.
    yield "--incompatible_strict_action_env"
    # Bazel does not see a header change outside its workspace, and would serve what it built before.
    yield f"--action_env=JAXLIB_HOST_SALT={host.salt}"
    yield f"--host_action_env=JAXLIB_HOST_SALT={host.salt}"
    yield f"--repository_cache={settings.repository_cache or host.cache / 'repositories'}"
    if settings.offline:
        yield "--repository_disable_download"
    namespace = settings.bazel_cache_namespace
    over_http = cache and cache.url.startswith("http")
    if cache:
        yield f"--remote_cache={cache.url}" + (f"/{namespace}" if over_http and namespace else "")
    elif settings.bazel_cache or not executor:
        yield f"--disk_cache={Path(settings.bazel_cache or host.cache / 'actions', namespace)}"
    if executor:
        yield f"--remote_executor={executor.url}"
    if namespace and (cache or executor) and not over_http:
        yield f"--remote_instance_name={namespace}"


def _xla_flags(settings: Settings, host: Host) -> Iterator[str]:
    if xla := patched_xla(host.output_base) if settings.xla_patch else settings.src_xla:
        yield f"--override_repository=xla={xla}"


def _call(row: Row, settings: Settings, host: Host, goal: Goal, targets: tuple[str, ...], python: str) -> Call:
    backend, platform = row.backend, catalog().platforms[row.platform]
    vendor = "" if goal.jaxlib_only else backend.vendor
    # Every call has the same configuration, so XLA compiles once. The PJRT library serves every Python.
    parts = [] if not vendor else ["plugin", "pjrt"] if python == row.pythons[0] else ["plugin"]
    features = {"avx": "release", "none": "default", "native": "native"}[settings.cpu_baseline]
    if platform.machine != "x86_64" and row.platform != host.platform:
        features = "default"  # build.py decides on AVX by the machine that it runs on
    arguments = [
        "build/build.py",
        "build",
        "--wheels=" + ",".join(["jaxlib", *(f"jax-{vendor}-{part}" for part in parts)]),
        f"--python_version={python.replace('t', '-ft')}",
        f"--bazel_path={BAZEL}",
        f"--output_path={DIST}",
        f"--target_cpu_features={features}",
    ]
    if row.platform != host.platform:
        arguments.append(f"--target_cpu={'darwin_' if platform.format == 'mach-o' else ''}{platform.machine}")
    if vendor:
        arguments += _gpu_arguments(row, settings, targets)
    if goal.editable:
        arguments.append("--editable")
    arguments.append(f"--bazel_startup_options=--bazelrc={RC_FILE}")
    if goal.release:  # in an rc file this would be too late: build.py reads it to name the wheels that it copies
        arguments.append("--bazel_options=--repo_env=ML_WHEEL_TYPE=release")
    arguments.append(f"--bazel_options=--config={CONFIG}")

    system = f"{'macosx_11_0' if platform.format == 'mach-o' else 'manylinux_2_27'}_{platform.machine}"
    abi = f"{abi_tag(python).removesuffix('t')}-{abi_tag(python)}"
    tags = {"jaxlib": abi} | {f"jax_{backend.name}_{part}": "py3-none" if part == "pjrt" else abi for part in parts}
    expected = (name if goal.editable else f"{name}-{goal.version}-{tag}-{system}.whl" for name, tag in tags.items())
    return Call(python=python, arguments=tuple(arguments), expected=tuple(expected))


def _gpu_arguments(row: Row, settings: Settings, targets: tuple[str, ...]) -> Iterator[str]:
    backend = row.backend
    if not settings.nccl:
        yield "--disable_nccl"
    if backend.vendor == "rocm":
        yield f"--rocm_amdgpu_targets={','.join(targets)}"
        yield f"--bazel_startup_options=--bazelrc={ROCM_RC_FILE}"
        return
    yield f"--cuda_major_version={backend.major}"
    # compute_ adds PTX, which later GPUs can run.
    yield "--cuda_compute_capabilities=" + ",".join([*(f"sm_{t}" for t in targets[:-1]), f"compute_{targets[-1]}"])
    if not settings.local_cuda and row.cudnn:
        yield f"--cuda_version={backend.source['cuda']}"
        yield f"--cudnn_version={backend.cudnn[row.cudnn]['source']}"
        yield f"--nccl_version={backend.source['nccl']}"
