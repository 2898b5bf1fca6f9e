"""Reading PyPI, or whatever the user's pip reads in its place."""

import os
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

import pypi_simple
import requests
import urllib3
from pypi_simple import DistributionPackage
from requests.utils import get_auth_from_url
from urllib3.util import Retry

from jaxlib_recipe import fetch, pip_settings
from jaxlib_recipe.backends import catalog
from jaxlib_recipe.errors import FeedstockError, UsageError, hide_credentials
from jaxlib_recipe.files import replacing, user_path
from jaxlib_recipe.locks import Wheel

T = TypeVar("T")
ATTEMPTS = 4
PAUSE_SECONDS = 0.5
RETRIED = (429, 500, 502, 503, 504)


class _Session(requests.Session):
    """As pip's: an index's credentials serve its whole host, and its settings beat the environment's."""

    def __init__(self, settings: Mapping[str, str], indexes: Sequence[str]) -> None:
        super().__init__()
        self._settings, self.cert = settings, settings.get("client-cert")
        self._logins = {_origin(url): get_auth_from_url(url) for url in indexes if "@" in urlsplit(url).netloc}

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        url = request.url or ""
        if login := self._logins.get(_origin(url)):
            request.prepare_auth(login)
        if {urlsplit(url).hostname, _origin(url)[1]} & set(self._settings.get("trusted-host", "").split()):
            options["verify"] = False
            urllib3.disable_warnings(urllib3.exceptions.InsecureRequestWarning)
        elif authorities := self._settings.get("cert"):
            options["verify"] = str(user_path(authorities))
        elif options.get("verify") is False:  # redirected from a trusted host
            options["verify"] = self.merge_environment_settings(url, {}, None, True, None)["verify"]
        if proxy := self._settings.get("proxy"):
            options["proxies"] = {"http": proxy, "https": proxy}
        return super().send(request, **options)


def _origin(url: str) -> tuple[str, str]:
    return urlsplit(url).scheme, urlsplit(url).netloc.rpartition("@")[2].lower()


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
        settings = pip_settings.load()
        self.timeout = float(settings.get("timeout", 30))
        extra = [] if url else [one for one in settings.get("extra-index-url", "").split() if one.startswith("http")]
        self._indexes = [url or settings.get("index-url") or pypi_simple.PYPI_SIMPLE_ENDPOINT, *extra]
        self.session = _Session(settings, self._indexes)
        self._clients = [pypi_simple.PyPISimple(one, session=self.session) for one in self._indexes]
        self.refused: set[str] = set()  # projects that the index forbids, and that no default build needs
        self._pages: dict[str, list[DistributionPackage]] = {}

    def wheels(self, project: str) -> list[DistributionPackage]:
        """The project's wheels, yanked ones included. A plugin that is not there has none."""
        if project not in self._pages:
            self._pages[project] = [file for client in self._clients for file in self._page(client, project)]
        if project in ("jax", "jaxlib") and not self._pages[project]:
            raise FeedstockError(
                f"{hide_credentials(self._indexes[0])} lists no {project}: it answers 404, or with a page that is no "
                "index, such as one to sign in. Nothing was changed. Check its address and your credentials."
            )
        return self._pages[project]

    def _page(self, client: pypi_simple.PyPISimple, project: str) -> list[DistributionPackage]:
        try:
            page = with_retries(lambda: client.get_project_page(project, timeout=self.timeout))
        except pypi_simple.NoSuchProjectError:
            return []
        except (
            OSError,
            ValueError,
            pypi_simple.UnsupportedRepoVersionError,
            pypi_simple.UnsupportedContentTypeError,
        ) as error:
            by_name = (one.own_projects for one in catalog().backends.values() if not one.in_all)
            response = error.response if isinstance(error, requests.HTTPError) else None
            if response is not None and response.status_code == 403 and any(project in names for names in by_name):
                self.refused.add(project)
                return []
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
