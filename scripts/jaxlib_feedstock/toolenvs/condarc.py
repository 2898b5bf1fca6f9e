"""The user's conda settings that say how to reach a channel. There may be no conda to ask."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path

import yaml

from jaxlib_recipe import schema
from jaxlib_recipe.errors import FeedstockError

_ALIASES = {"verify_ssl": "ssl_verify", "client_cert": "client_ssl_cert", "client_cert_key": "client_ssl_cert_key"}
_SWITCHES = dict.fromkeys(("true", "yes", "on", "truststore"), "true") | dict.fromkeys(("false", "no", "off"), "false")


@dataclass(frozen=True, kw_only=True)
class Settings:
    channel_alias: str = ""
    custom_channels: Mapping[str, str] = field(default_factory=dict)
    custom_multichannels: Mapping[str, Sequence[str]] = field(default_factory=dict)
    ssl_verify: str = "true"
    client_ssl_cert: str = ""
    client_ssl_cert_key: str = ""
    proxy_servers: Mapping[str, str] = field(default_factory=dict)

    @property
    def verify(self) -> bool | str:
        """As requests takes it."""
        switch = _SWITCHES.get(self.ssl_verify.lower())
        return switch == "true" if switch else self.ssl_verify

    def address(self, channel: str) -> str:
        """Of a channel's name; the name itself where conda's default applies."""
        channel = next(iter(self.custom_multichannels.get(channel, ())), channel)
        if "://" in channel:
            return channel.rstrip("/")
        base = self.custom_channels.get(channel.partition("/")[0]) or self.channel_alias
        return f"{base.rstrip('/')}/{channel}" if base else channel


def _files() -> Iterator[Path]:
    """conda's search path, weakest first."""
    env = os.environ
    root = env.get("CONDA_ROOT") or (env.get("CONDA_EXE") and Path(env["CONDA_EXE"]).parents[1])
    config = env.get("XDG_CONFIG_HOME") and Path(env["XDG_CONFIG_HOME"], "conda")
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 - a container's user may have none
    system = ["C:/ProgramData/conda"] if os.name == "nt" else ["/etc/conda", "/var/lib/conda"]
    folders = (*system, root, config, home / ".config/conda", home / ".conda", home, env.get("CONDA_PREFIX"))
    for folder in (Path(one) for one in folders if one):
        yield Path(folder, ".condarc")
        if folder != home:
            yield from (Path(folder, "condarc"), *sorted(Path(folder, "condarc.d").glob("*.y*ml")))
    if env.get("CONDARC"):
        yield Path(env["CONDARC"])


@cache
def merged() -> dict[str, object]:
    """Those keys from every file, and all keys of $CONDARC, which the merged file stands in for."""
    found: dict[str, object] = {}
    keys = [one.name for one in fields(Settings)]
    for path in (path for path in _files() if os.access(path, os.R_OK) and path.is_file()):
        place = schema.Place(path, "Correct your conda settings.")
        try:
            document = schema.read(dict[object, object], yaml.safe_load(path.read_bytes()) or {}, place)
        except yaml.YAMLError as error:
            raise FeedstockError(f"{path} is not valid YAML. Correct it, with spaces and no tabs.\n{error}") from error
        for typed, value in document.items():
            key = _ALIASES.get(str(typed), str(typed))
            if key in keys and value is not None:
                value = _expanded(value)
                schema.read(Settings, {key: value}, place)
                before = found.get(key)
                found[key] = before | value if isinstance(before, dict) and isinstance(value, dict) else value
            elif key not in keys and path == Path(os.environ.get("CONDARC", "")):
                found[key] = value
    return found | {
        key: text for key in keys if not key.endswith("s") and (text := os.environ.get(f"CONDA_{key.upper()}"))
    }


def _expanded(value: object) -> object:
    if isinstance(value, dict):
        return {key: _expanded(one) for key, one in value.items() if one is not None}
    return os.path.expandvars(str(value)) if isinstance(value, str | bool) else value


@cache
def settings() -> Settings:
    ours = {one.name: merged()[one.name] for one in fields(Settings) if one.name in merged()}
    found = schema.read(Settings, ours, schema.Place(Path(".condarc"), "Correct your conda settings."))
    for key, path in (
        ("ssl_verify", found.verify),
        *((k, ours.get(k)) for k in ("client_ssl_cert", "client_ssl_cert_key")),
    ):
        if isinstance(path, str) and not Path(path).exists():
            raise FeedstockError(f"conda's setting {key} names {path}, which is not there. Correct the setting.")
    return found
