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
from ..pythons import abi_tag
from ..rows import Row
from . import upstream
from .remote import Address
from .rules import Rules
from .settings import Settings

HOME = ".feedstock"  # in the source tree: all that the driver writes there
RC_FILE = f"{HOME}/bazelrc"
DIST = f"{HOME}/dist"
BAZEL = f"{HOME}/bazel"
PYTHON3 = f"{HOME}/bin/python3"
CONFIG = "feedstock"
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
    tree: Path | None = None  # once it is there


@dataclass(frozen=True, kw_only=True)
class Call:
    python: str
    arguments: tuple[str, ...]
    expected: tuple[str, ...]  # in DIST


@dataclass(frozen=True, kw_only=True)
class Plan:
    row: Row
    rules: Rules
    settings: Settings
    host: Host
    targets: tuple[str, ...]
    flags: tuple[str, ...]
    logins: tuple[Address, ...]
    calls: tuple[Call, ...]

    @property
    def rc(self) -> str:
        lines = [f"startup {quote(f'--output_base={self.host.output_base}')}"]
        lines += [f"build:{CONFIG} {quote(flag)}" for flag in self.flags]
        # A plain line of the last rc file wins over all the tree's rc files, and over what build.py writes there.
        return "\n".join([*lines, f"build --config={CONFIG}", ""])

    @property
    def xla(self) -> Path | None:
        return _xla(self.settings, self.host)

    @property
    def wheelhouse(self) -> Path:
        return _wheelhouse(self.settings, self.host)

    def __str__(self) -> str:
        settings = self.settings
        resolved = {
            "targets": " ".join(self.targets) or "none",
            "CPU baseline": settings.cpu_baseline,
            "debug": settings.debug,
            "NCCL": settings.nccl and bool(self.rules.parts),
            "XLA": " + ".join([settings.src_xla or "upstream's", *settings.xla_patch]),
            "local CUDA": self.rules.local_toolkit(settings),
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


def patched_xla(output_base: Path) -> Path:
    return output_base.with_name(f"{output_base.name}-xla")


def helper_path(address: Address) -> str:
    return f"{HOME}/login-{address.host}"


def make_plan(row: Row, settings: Settings, host: Host, goal: Goal) -> Plan:
    rules = Rules(row) if goal.jaxlib_only else row.backend.source_rules(row)
    if goal.editable and len(row.pythons) > 1:
        raise UsageError("--editable takes one Python. Name one, or build wheels instead.")
    if goal.editable and not rules.editable:
        raise UsageError(f"Upstream has no editable {row.backend.name} plugin. Add --jaxlib-only, or build wheels.")
    if settings.cpu_baseline == "native" and row.platform != host.platform:
        raise UsageError(f"--cpu-baseline native means this CPU, which is not a {row.platform} one. Leave it out.")
    if settings.remote_property and not settings.remote_executor:
        raise UsageError("--remote-property describes a cluster's workers. Add --remote-executor, or leave it out.")
    targets = tuple(rules.targets(settings))
    cache = executor = None
    if "://" in settings.bazel_cache:
        cache = Address.parse(settings.bazel_cache, "--bazel-cache", ("http", "https", "grpc", "grpcs"))
    if settings.remote_executor:
        executor = Address.parse(settings.remote_executor, "--remote-executor", ("grpc", "grpcs"))
        if cache and cache.url.startswith("http"):
            raise UsageError("Bazel cannot use a remote executor with an HTTP cache. Use a grpc(s):// cache, or none.")
    logins = tuple(address for address in (cache, executor) if address and address.login)
    flags = (
        *rules.flags(settings, host.cache),
        *_target_flags(row, host, goal),
        *_machine_flags(settings, host),
        *_download_flags(settings, host),
        *_cache_flags(settings, host, cache, executor),
        *(_remote_flags(settings, host, executor) if cache or executor else ()),
        *(f"--credential_helper={address.host}=%workspace%/{helper_path(address)}" for address in logins),
        # Upstream's config has full symbols for two folders. -g1 gives every other function its name and lines.
        *(["--config=debug_symbols", "--copt=-g1"] if settings.debug else []),
        *(xla_flags(xla) if (xla := _xla(settings, host)) else ()),
        *settings.build_param,
    )
    calls = tuple(_call(rules, settings, host, goal, python) for python in row.pythons)
    return Plan(
        row=row, rules=rules, settings=settings, host=host, targets=targets, flags=flags, logins=logins, calls=calls
    )


def _target_flags(row: Row, host: Host, goal: Goal) -> Iterator[str]:
    if row.system.format == "mach-o":  # Bazel's default is the SDK's version
        yield f"--macos_minimum_os={row.system.system_floor}"
        yield f"--host_macos_minimum_os={row.system.system_floor}"
        return
    # The GPU compilers' wrappers start with `env python3`. This path leads to ours, and is the same on every machine.
    for scope in ("action_env", "host_action_env"):
        yield f"--{scope}=PATH=/proc/self/cwd/{Path(PYTHON3).parent}:/bin:/usr/bin:/usr/local/bin"
    if row.platform != host.platform:  # build.py sets only --cpu, which chooses neither the toolchain nor the tag
        yield f"--config=cross_compile_linux_{row.system.machine}"
    if goal.tree:  # what upstream's own CI needs on this architecture, and build.py leaves out
        defines = upstream.settings_of(goal.tree, f"ci_linux_{row.system.machine}_base", "define")
        yield from (f"--define={name}={value}" for name, value in defines.items())


def _machine_flags(settings: Settings, host: Host) -> Iterator[str]:
    memory = settings.memory or max(1, host.memory_gb * 9 // 10)
    here = max(1, min(host.cores, memory // GB_PER_JOB))
    yield f"--jobs={settings.jobs or (REMOTE_JOBS if settings.remote_executor else here)}"
    yield f"--local_resources=memory={memory * 1024}"
    if settings.remote_executor:  # some actions stay on this machine
        yield f"--local_resources=cpu={here}"


def _repository_cache(settings: Settings, host: Host) -> Path:
    return Path(settings.repository_cache or host.cache / "repositories")


def _wheelhouse(settings: Settings, host: Host) -> Path:
    return _repository_cache(settings, host).absolute() / "python-wheels"


def _download_flags(settings: Settings, host: Host) -> Iterator[str]:
    yield f"--repository_cache={_repository_cache(settings, host)}"
    if settings.offline:
        yield "--repository_disable_download"
        # rules_python runs pip, which Bazel's flags do not reach. It reads variables only if it is not isolated.
        yield "--repo_env=RULES_PYTHON_PIP_ISOLATED=0"
        yield "--repo_env=PIP_CONFIG_FILE=/dev/null"
        yield "--repo_env=PIP_NO_INDEX=1"
        yield f"--repo_env=PIP_FIND_LINKS={_wheelhouse(settings, host).as_uri()}"


def _remote_flags(settings: Settings, host: Host, executor: Address | None) -> Iterator[str]:
    # The names and values are from the Remote Execution API's lexicon of platforms.
    system = catalog().platforms[host.platform]
    properties = {
        "OSFamily": "macos" if system.format == "mach-o" else "linux",
        "ISA": "x86-64" if system.machine == "x86_64" else "arm-a64",
    }
    properties |= dict(text.split("=", 1) for text in settings.remote_property)
    yield from (f"--remote_default_exec_properties={name}={value}" for name, value in properties.items() if value)
    if executor:
        yield f"--remote_executor={executor.url}"
        yield "--spawn_strategy=remote,local"  # the tree's .bazelrc says local
        yield "--remote_timeout=3600"


def _cache_flags(settings: Settings, host: Host, cache: Address | None, executor: Address | None) -> Iterator[str]:
    # conda-build's PATH differs on every run, and would be part of every action's key.
    yield "--incompatible_strict_action_env"
    # Bazel does not see a header change outside its workspace, and would serve what it built before.
    yield f"--action_env=JAXLIB_HOST_SALT={host.salt}"
    yield f"--host_action_env=JAXLIB_HOST_SALT={host.salt}"
    namespace = settings.bazel_cache_namespace
    over_http = cache and cache.url.startswith("http")
    if cache:
        yield f"--remote_cache={cache.url}" + (f"/{namespace}" if over_http and namespace else "")
    elif settings.bazel_cache or not executor:
        yield f"--disk_cache={Path(settings.bazel_cache or host.cache / 'actions', namespace)}"
    if namespace and (cache or executor) and not over_http:
        yield f"--remote_instance_name={namespace}"


def _xla(settings: Settings, host: Host) -> Path | None:
    if settings.xla_patch:
        return patched_xla(host.output_base)
    return Path(settings.src_xla) if settings.src_xla else None


def xla_flags(folder: Path) -> list[str]:
    """For WORKSPACE and for bzlmod. Each ignores the other's in silence."""
    return [f"--override_repository=xla={folder}", f"--override_module=xla={folder}"]


def _call(rules: Rules, settings: Settings, host: Host, goal: Goal, python: str) -> Call:
    row, backend, platform = rules.row, rules.row.backend, rules.row.system
    # Every call has the same configuration, so XLA compiles once. The PJRT library serves every Python.
    parts = [part for part in rules.parts if part != "pjrt" or python == row.pythons[0]]
    features = {"avx": "release", "none": "default", "native": "native"}[settings.cpu_baseline]
    if row.platform != host.platform:
        features = "default"  # build.py decides on AVX by the machine that it runs on
    arguments = [
        "build/build.py",
        "build",
        "--wheels=" + ",".join([*(f"jax-{backend.vendor}-{part}" for part in parts), "jaxlib"]),
        f"--python_version={python.replace('t', '-ft')}",
        f"--bazel_path={BAZEL}",
        f"--output_path={DIST}",
        f"--target_cpu_features={features}",
    ]
    if row.platform != host.platform:
        arguments.append(f"--target_cpu={platform.machine}")
    arguments += rules.arguments(settings)
    if goal.release:  # a checkout knows best which toolchain it needs
        arguments += rules.toolchain_arguments(settings)
    # The user's and the machine's rc files would change the binaries, and not the packages' hash.
    arguments += ["--bazel_startup_options=--nohome_rc", "--bazel_startup_options=--nosystem_rc"]
    arguments += [f"--bazel_startup_options=--bazelrc={name}" for name in rules.rc_files]
    if goal.editable:
        arguments.append("--editable")
    arguments.append(f"--bazel_startup_options=--bazelrc={RC_FILE}")
    if goal.release:  # in an rc file this would be too late: build.py reads it to name the wheels that it copies
        arguments.append("--bazel_options=--repo_env=ML_WHEEL_TYPE=release")

    system = "macosx" if platform.format == "mach-o" else "manylinux"
    system += f"_{platform.system_floor.replace('.', '_')}_{platform.machine}"
    abi = f"{abi_tag(python).removesuffix('t')}-{abi_tag(python)}"
    tags = {f"jax_{backend.name}_{part}": "py3-none" if part == "pjrt" else abi for part in parts} | {"jaxlib": abi}
    expected = (name if goal.editable else f"{name}-{goal.version}-{tag}-{system}.whl" for name, tag in tags.items())
    return Call(python=python, arguments=tuple(arguments), expected=tuple(expected))
