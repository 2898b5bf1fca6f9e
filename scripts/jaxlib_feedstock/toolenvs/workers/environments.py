"""conda-build's environments, solved and linked by rattler. The functions take conda-build's arguments."""

import asyncio
import functools
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import rattler
from conda.base.context import context
from conda.gateways.connection.session import get_session
from conda.models.channel import Channel
from conda.models.records import PackageRecord
from conda_build.metadata import MetaData
from conda_build.render import bldpkg_path
from conda_build.utils import ensure_valid_spec, rm_rf
from conda_package_streaming.url import stream_conda_info
from filelock import FileLock
from rattler.exceptions import GatewayError, SolverError
from rattler.platform import PlatformLiteral

if TYPE_CHECKING:
    from jaxlib_feedstock.toolenvs import shared
else:
    sys.path.append(str(Path(__file__).parents[1]))
    import shared


@dataclass
class State:
    """Of one build."""

    staged: Path = Path()
    real_host: bool = False
    share: str = ""  # of the outputs: "core" or "rest", while another process builds the others
    names: set[str] = field(default_factory=set)  # of every package that conda-build asked about


state = State()
_solved: dict[str, rattler.RepoDataRecord] = {}  # by sha256: rattler's record behind each of conda's


def _cache(name: str) -> Path:
    return Path(os.environ["JAXLIB_FEEDSTOCK_CACHE"], name).resolve()


@functools.cache
def _gateway(*urls: str) -> rattler.Gateway:
    return rattler.Gateway(cache_dir=_cache("environments") / "repodata", client=_client(urls))


def _client(channels: Iterable[str]) -> rattler.Client | None:
    return shared.client(channels, os.environ.get(shared.RELAY, ""))


def _remember(record: rattler.RepoDataRecord, name: str) -> None:
    path = _cache("environments") / "seen" / f"{name}.json"
    if not record.url.startswith("file:") and not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        scratch = path.with_suffix(f".{os.getpid()}")
        scratch.write_text(
            json.dumps([record.subdir, record.file_name, json.loads(record.to_json())]), encoding="utf-8"
        )
        scratch.replace(path)


@functools.cache
def _seen() -> tempfile.TemporaryDirectory[str]:
    """A channel of the packages that earlier builds used. conda-forge's own index may name newer ones by now."""
    folder, listed = tempfile.TemporaryDirectory(), defaultdict[str, dict[str, dict[str, object]]](dict, noarch={})
    for path in _cache("environments").glob("seen/*.json"):
        subdir, file, said = json.loads(path.read_bytes())
        listed[subdir].setdefault("packages.conda" if file.endswith(".conda") else "packages", {})[file] = said
    for subdir, repodata in listed.items():
        Path(folder.name, subdir).mkdir()
        Path(folder.name, subdir, "repodata.json").write_text(json.dumps(repodata), encoding="utf-8")
    return folder


def _virtual_packages(subdir: str) -> list[rattler.GenericVirtualPackage]:
    """conda's own, which obey CONDA_OVERRIDE_*. A foreign host is never installed, so any system will do for it."""
    versions = {"__glibc": "2.99", "__osx": "99", "__win": "99", "__unix": "0"}
    if subdir == context.subdir:
        versions = {one.name: one.version for one in context.plugin_manager.get_virtual_package_records()}
    generic: Callable[..., rattler.GenericVirtualPackage] = rattler.GenericVirtualPackage
    return [generic(rattler.PackageName(name), rattler.Version(version), "0") for name, version in versions.items()]


def solve(
    prefix: str, specs: Sequence[object], env: str, *, subdir: PlatformLiteral, channel_urls: Sequence[str], **_: object
) -> list[PackageRecord]:
    texts = frozenset(str(ensure_valid_spec(spec)) for spec in specs)
    return list(_solve(texts, context.subdir if subdir == "noarch" else subdir, tuple(channel_urls)))


@functools.cache
def _solve(specs: frozenset[str], subdir: PlatformLiteral, channels: tuple[str, ...]) -> list[PackageRecord]:
    if not specs:
        return []
    # conda turns a name into an address, so the user's mirrors and tokens apply.
    urls = [Channel(name).urls(True, ("noarch",))[0].removesuffix("/noarch") for name in channels]
    wanted = [rattler.MatchSpec(spec) for spec in sorted(specs)]
    virtual = _virtual_packages(subdir)
    offline, attempts = os.environ.get(shared.OFFLINE), [urls]
    if offline:
        cached = [*(url for url in urls if url.startswith("file:")), Path(_seen().name).as_uri()]
        attempts = [cached] if offline == "only" else [cached, urls]
    for sources in attempts:
        gateway = _gateway(*(url for url in sources if not url.startswith("file:")))
        try:
            work = rattler.solve(
                sources, wanted, gateway=gateway, platforms=[subdir, "noarch"], virtual_packages=virtual
            )
            return [_for_conda(record) for record in asyncio.run(work)]
        except (SolverError, GatewayError) as error:
            reason = error
    _stop(f"Cannot solve {', '.join(sorted(specs))} for {subdir}", reason)


def _stop(what: str, reason: object) -> NoReturn:
    advice = "Run this once without --offline" if os.environ.get(shared.OFFLINE) else "Check your conda settings"
    sys.exit(f"error: {what}. {advice}.\n{re.sub(r'(?<=://)[^/ ]*@|(?<=/t/)[^/ ]+', '****', str(reason))}")


def _for_conda(record: rattler.RepoDataRecord) -> PackageRecord:
    sha256 = (record.sha256 or record.md5 or b"").hex()
    _solved[sha256] = record
    _remember(record, sha256)
    return PackageRecord(
        name=record.name.normalized,
        version=str(record.version),
        build=record.build,
        build_number=record.build_number,
        depends=record.depends,
        channel=record.channel,
        subdir=record.subdir,
        fn=record.file_name,
        url=record.url,
        sha256=sha256,
    )


def install(prefix: str | Path, records: Sequence[PackageRecord], **_: object) -> None:
    rm_rf(str(prefix))
    theirs = [_solved[record.sha256] for record in records]
    packages, client = _cache("environments") / "pkgs", _client(record.url.rsplit("/", 2)[0] for record in theirs)
    try:
        with FileLock(f"{packages}.lock"):
            shared.drop_damaged(shared.folder_of(record, packages) for record in theirs)
            asyncio.run(rattler.install(theirs, Path(prefix), cache_dir=packages, client=client, show_progress=False))
    except Exception as error:  # this rattler does not export the class
        _stop("Cannot install an environment", error)


def link_shared(prefix: str, records: Sequence[PackageRecord]) -> None:
    """Our build steps only read these environments, so one copy of each serves every output and every build."""
    rm_rf(prefix)
    if not records:
        return
    name = hashlib.sha256("".join(sorted(record.sha256 for record in records)).encode()).hexdigest()[:12]
    common = _cache("environments") / name
    with FileLock(f"{common}.lock"):
        if not shared.is_whole(common):
            print(f"::progress::installing {len(records)} packages to build with (once)")
            install(common, records)
            site = list(common.glob("lib/python3.??/site-packages"))
            for python in common.glob("bin/python"):
                subprocess.run([python, "-m", "compileall", "-qq", "-x", "/(pip|setuptools)/", *site])
            shared.seal(common)
    Path(prefix).parent.mkdir(parents=True, exist_ok=True)
    if os.name == "nt":  # symlinks need a privilege there
        install(prefix, records)
    else:
        Path(prefix).symlink_to(common)


def for_building(prefix: str, records: Sequence[PackageRecord], *, env: str, **_: object) -> None:
    """An output's host packages are there for their run_exports. Nothing reads their files, 2 GB for CUDA.
    Only build.sh, whose host and then build environment come first, may compile against its own."""
    link_shared(prefix, records if env == "build" or state.real_host else ())
    state.real_host = state.real_host and env == "host"


def is_staged(metadata: MetaData, *_: object, **__: object) -> bool:
    name = "/".join(Path(bldpkg_path(metadata)).parts[-2:])
    state.names.add(name)
    mine = state.share in ("", "core" if metadata.name() == "jaxlib-core" else "rest")
    return not mine or (state.staged / name).exists()


def fetch_run_exports(
    _: object, __: object, env: str, package_subset: Sequence[PackageRecord]
) -> dict[PackageRecord, tuple[str, str]]:
    """For each package, a folder with its run_exports, read from the archive's few kilobytes of metadata."""
    found = {}
    for record in package_subset:
        folder = _cache("environments") / "run_exports" / record.sha256
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not shared.is_whole(folder):
                shutil.rmtree(folder, ignore_errors=True)
                (folder / "info").mkdir(parents=True)
                try:
                    for tar, member in stream_conda_info(record.url, get_session(record.url)):
                        if member.name.startswith("info/run_exports"):
                            tar.extract(member, folder, filter="data")
                except (OSError, RuntimeError) as error:
                    _stop(f"Cannot read the run_exports of {record.fn}", error)
                shared.seal(folder)
        found[record] = (str(folder), f"{record.name}-{record.version}-{record.build}")
    return found
