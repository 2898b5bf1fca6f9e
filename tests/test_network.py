"""conda's and pip's settings for reaching a server, against mock mirrors on loopback."""

import base64
import os
import ssl
import sys

import pytest
import yaml

import support
from jaxlib_feedstock import ROOT
from jaxlib_feedstock.benchmark import cache_with_only_downloads
from mock_index import MockIndex
from support import feedstock
from tiny_packages import packed, release, unpacked

# The tool's own environments, conda-build's, and `bundle`.
EVERY_DOWNLOAD = """
import os, pathlib, sys, support
from jaxlib_feedstock import cli
from jaxlib_feedstock.toolenvs import conda_forge
folder, ours = map(pathlib.Path, sys.argv[1:])
conda_forge.install(["python"], folder / "tools")
support.install(folder / "build", ours, "python")
cli.main(["bundle", "jax", "--from", str(ours), "--output", str(folder / "bundle")])
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """With a certificate, our channel, and a mock of conda-forge."""
    folder = tmp_path_factory.mktemp("network")
    names = ("-subj", "/CN=mirror", "-addext", "subjectAltName=IP:127.0.0.1")
    support.run("openssl", "req", "-x509", "-nodes", *names, "-keyout", folder / "key", "-out", folder / "cert")
    for name in ("python", "pip"):
        packed(unpacked(folder / name, name=name, version="3.12.0", depends=[], files={name: ""}), folder / "built")
    feedstock("publish", folder / "conda-forge", "--from", folder / "built")
    feedstock("publish", folder / "ours", "--from", release(folder / "release", "1.0"))
    return folder


def tls(folder, *, clients):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=folder / "cert")
    context.load_cert_chain(folder / "cert", folder / "key")
    context.verify_mode = ssl.CERT_REQUIRED if clients else ssl.CERT_NONE
    return context


class Proxy(support.QuietHandler):
    def translate_path(self, path):
        return super().translate_path(path.removeprefix("http://127.0.0.1:1"))


@pytest.fixture
def downloads(folder, tmp_path):
    support.conda_tools()
    cache = cache_with_only_downloads(tmp_path / "cache", ["launcher", "tools"])
    variables = os.environ | {"JAXLIB_FEEDSTOCK_CACHE": str(cache), "HOME": str(tmp_path), "CONDARC": ""}
    variables["PYTHONPATH"] = os.pathsep.join(str(ROOT / name) for name in ("scripts", "recipe", "tests"))

    def check(works, missing):
        """With all the settings it works, and with `missing` left out it says so."""
        (tmp_path / ".condarc").write_text(yaml.safe_dump({k: v for k, v in works.items() if k != missing}))
        words = ("bundle", "jax", "--from", folder / "ours", "--output", tmp_path / "bundle")
        assert "your conda settings" in feedstock(*words, status=1, **variables).stderr
        (tmp_path / ".condarc").write_text(yaml.safe_dump(works))
        support.run(sys.executable, "-c", EVERY_DOWNLOAD, tmp_path, folder / "ours", env=variables)
        for file in ("tools/python", "build/python", "bundle/linux-64/python-3.12.0-py312_0.conda"):
            assert (tmp_path / file).exists()

    return check


def test_a_mirror_that_wants_a_client_certificate(folder, downloads):
    with support.serving(folder, tls=tls(folder, clients=True)) as url:
        ours = {"client_ssl_cert": str(folder / "cert"), "client_ssl_cert_key": str(folder / "key")}
        downloads({"channel_alias": url, "ssl_verify": str(folder / "cert"), **ours}, "client_ssl_cert")


def test_a_mirror_that_is_not_verified(folder, downloads):
    with support.serving(folder, tls=tls(folder, clients=False)) as url:
        downloads({"custom_channels": {"conda-forge": url}, "ssl_verify": False}, "ssl_verify")


def test_a_mirror_behind_a_proxy(folder, downloads):
    with support.serving(folder, Proxy) as url:
        downloads({"channel_alias": "http://127.0.0.1:1", "proxy_servers": {"http": url}}, "proxy_servers")


def test_bump_and_build_read_pips_settings_alike(folder, checkout, tmp_path):
    index = MockIndex(tmp_path / "index")
    index.release("0.9.9", gpu_needs=None)

    class SignIn(index.handler()):
        def do_GET(self):
            known = self.headers["Authorization"] == f"Basic {base64.b64encode(b'me:p@ss').decode()}"
            return super().do_GET() if known else self.send_error(401)

    support.use_stored_locks(checkout)
    support.cut_down(checkout, cpu={"rows": {"wheel": ["linux-64"]}})
    cache = cache_with_only_downloads(tmp_path / "cache", ["launcher", "repodata", "tools"])
    variables = {name: value for name, value in os.environ.items() if not name.startswith("PIP_")}
    variables |= {"JAXLIB_FEEDSTOCK_CACHE": str(cache), "PIP_CONFIG_FILE": str(tmp_path / "pip.conf")}
    fetch = "from jaxlib_recipe import fetch, locks as l; fetch.fetch(l.load(l.path_of('0.9.9')).wheel('jaxlib', *%r))"
    with support.serving(index.folder, SignIn, tls=tls(folder, clients=False)) as url:
        address = url.replace("//", "//me:p%40ss@")
        (tmp_path / "pip.conf").write_text(f"[install]\nindex-url = {address}/simple\ntrusted-host = 127.0.0.1\n")
        assert (
            "p%40ss" not in support.run(*support.feedstock_command("bump", "0.9.9", root=checkout), env=variables).said
        )
        support.run(sys.executable, "-c", fetch % (["linux-64", "3.14"],), cwd=checkout / "recipe", env=variables)
    assert list(cache.glob("wheels/*/jaxlib-0.9.9-cp314-*"))
