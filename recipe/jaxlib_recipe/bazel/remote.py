"""Cache and executor addresses. Bazel prints its flags, so credentials reach it through a helper instead."""

import base64
import json
import shlex
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self
from urllib.parse import unquote, urlsplit

from ..errors import UsageError


@dataclass(frozen=True)
class Address:
    url: str  # with no credentials
    host: str
    login: str = field(repr=False)

    @classmethod
    def parse(cls, text: str, option: str, schemes: tuple[str, ...]) -> Self:
        wrong = UsageError(
            f"{option} takes an address that starts with {' or '.join(f'{s}://' for s in schemes)} and has no query. "
            "Percent-encode any / ? or # in a password."
        )
        try:
            parts = urlsplit(text)
            _ = parts.port
        except ValueError:
            raise wrong from None
        if parts.scheme not in schemes or not parts.hostname or parts.query or parts.fragment or "@" in parts.path:
            raise wrong
        login, _, location = parts.netloc.rpartition("@")
        login = f"{unquote(parts.username or '')}:{unquote(parts.password or '')}" if login else ""
        return cls(parts._replace(netloc=location).geturl().rstrip("/"), parts.hostname, login)


def write_helper(address: Address, helper: Path, private: Path) -> None:
    """`helper` holds no secret. `private` is a folder that only the user can read, and that goes after the build."""
    secret = private / f"{helper.name}.json"
    header = f"Basic {base64.b64encode(address.login.encode()).decode()}"
    secret.write_text(json.dumps({"headers": {"Authorization": [header]}}), encoding="utf-8")
    helper.write_text(f"#!/bin/sh\ncat >/dev/null\nexec cat {shlex.quote(str(secret))}\n", encoding="utf-8")
    helper.chmod(0o755)
