"""Reading PyPI, or whatever the user's pip reads in its place."""

import ast
import os
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import pypi_simple
import requests
from pypi_simple import DistributionPackage
from urllib3.util import Retry

from jaxlib_recipe import fetch, process
from jaxlib_recipe.errors import FeedstockError, UsageError
from jaxlib_recipe.files import replacing
from jaxlib_recipe.locks import Wheel

T = TypeVar("T")
ATTEMPTS = 4
PAUSE_SECONDS = 0.5
RETRIED = (429, 500, 502, 503, 504)


def _pip_settings() -> dict[str, str]:
    listed = process.run([sys.executable, "-m", "pip", "config", "list"], failure="Cannot read your pip settings.")
    values = dict(line.split("=", 1) for line in listed.splitlines())
    return {
        key.removeprefix(section): ast.literal_eval(value)
        for section in ("global.", "install.", "download.", ":env:.")
        for key, value in values.items()
        if key.startswith(section)
    }


def hide_credentials(text: object) -> str:
    return re.sub(r"(?<=://)[^/\s]*@", "****@", str(text))


def with_retries(action: Callable[[], T]) -> T:
    """urllib3's own retries end once the headers are in, and a large download fails after that."""
    for attempt in range(1, ATTEMPTS):
        pause = PAUSE_SECONDS * 2**attempt / 2
        try:
            return action()
        except (requests.Timeout, requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
            pass
        except requests.HTTPError as error:
            if error.response is None or error.response.status_code not in RETRIED:
                raise
            if (wait := error.response.headers.get("Retry-After", "")).isdigit():
                pause = min(Retry().parse_retry_after(wait), 30)
        time.sleep(pause)
    return action()


class PyPI:
    def __init__(self, url: str | None) -> None:
        if url and not url.startswith(("http://", "https://")):
            raise UsageError("--index-url must start with http:// or https://.")
        settings = _pip_settings()
        self.timeout = float(settings.get("default-timeout") or settings.get("timeout") or 30)
        self.session = requests.Session()
        self.session.verify = settings.get("cert", True)
        if proxy := settings.get("proxy"):
            self.session.proxies = {"http": proxy, "https": proxy}
        extra = [] if url else [one for one in settings.get("extra-index-url", "").split() if one.startswith("http")]
        first = url or settings.get("index-url") or pypi_simple.PYPI_SIMPLE_ENDPOINT
        self._clients = [pypi_simple.PyPISimple(one, session=self.session) for one in (first, *extra)]
        self._pages: dict[str, list[DistributionPackage]] = {}

    def wheels(self, project: str) -> list[DistributionPackage]:
        """The project's wheels, yanked ones included. A project that is not there has none."""
        if project not in self._pages:
            self._pages[project] = [file for client in self._clients for file in self._page(client, project)]
        return self._pages[project]

    def _page(self, client: pypi_simple.PyPISimple, project: str) -> list[DistributionPackage]:
        try:
            page = with_retries(lambda: client.get_project_page(project, timeout=self.timeout))
        except pypi_simple.NoSuchProjectError:
            return []
        except (requests.RequestException, ValueError, pypi_simple.UnsupportedRepoVersionError) as error:
            raise FeedstockError(
                f"Cannot list {project}: {hide_credentials(error)}\nNothing was changed. Check your pip settings."
            ) from error
        return [file for file in page.packages if file.package_type == "wheel" and file.version]

    def entry(self, file: DistributionPackage) -> Wheel:
        """The lock's entry for a listed file. A plain HTML page gives no size."""
        if "sha256" not in file.digests:
            raise FeedstockError(
                f"PyPI's page gives no sha256 for {file.filename}. Use a mirror that does (--index-url)."
            )
        return Wheel(file=file.filename, sha256=file.digests["sha256"], size=file.size or self._size(file))

    def _size(self, file: DistributionPackage) -> int:
        def ask() -> int:
            response = self.session.head(file.url, timeout=self.timeout, allow_redirects=True)
            response.raise_for_status()
            return int(response.headers.get("Content-Length", 0))

        try:
            return with_retries(ask)
        except requests.RequestException as error:
            raise FeedstockError(f"Cannot reach {file.filename}: {hide_credentials(error)}\nTry again.") from error

    def download(self, file: DistributionPackage) -> Path:
        """Into the cache that `build` reads, so that nothing is fetched twice."""
        wheel = self.entry(file)
        if path := fetch.cached(wheel):
            return path
        print(f"reading {file.filename} ({wheel.size / 1e6:.0f} MB)", file=sys.stderr, flush=True)
        try:
            with replacing(fetch.cache_path(wheel)) as scratch:
                with_retries(lambda: self._clients[0].download_package(file, os.fspath(scratch), timeout=self.timeout))
        except (requests.RequestException, pypi_simple.DigestMismatchError) as error:
            raise FeedstockError(
                f"Cannot download {file.filename} intact: {hide_credentials(error)}\nNothing was changed. Try again."
            ) from error
        return fetch.cache_path(wheel)
