"""Requests to conda channels, as the user's conda would make them.

rattler takes no client certificate, and in the tool environment no other TLS or proxy setting either. So where the
user has such settings, it goes through a relay on loopback, whose address holds a secret.
"""

import secrets
import shutil
import sys
import threading
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import TYPE_CHECKING
from urllib.parse import unquote

from jaxlib_recipe.errors import hide_credentials

from . import condarc

if TYPE_CHECKING:
    import requests

HINT = "Check the network, and your conda settings for mirrors, proxies and certificates."
_PASSED_ON = ("If-Modified-Since", "If-None-Match", "Range")
_PASSED_BACK = ("Cache-Control", "Content-Encoding", "Content-Length", "Content-Range", "ETag", "Last-Modified")


def request(url: str, method: str = "GET", headers: dict[str, str] | None = None) -> "requests.Response":
    import requests
    import urllib3

    chosen = condarc.settings()
    urllib3.disable_warnings(urllib3.exceptions.InsecureRequestWarning)
    pair = (chosen.client_ssl_cert, chosen.client_ssl_cert_key)
    return requests.request(
        method,
        url,
        headers={"Accept-Encoding": "identity", **(headers or {})},
        verify=chosen.verify,
        cert=pair if all(pair) else pair[0] or None,
        proxies=dict(chosen.proxy_servers),
        stream=True,
        timeout=60,
    )


@cache
def relay() -> str:
    """Its address, to which a channel's address is added as one quoted segment; or nothing if none is needed."""
    chosen, secret, told = condarc.settings(), secrets.token_urlsafe(), threading.Lock()
    if chosen.verify is True and not chosen.client_ssl_cert and not chosen.proxy_servers:
        return ""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if not self.path.startswith(f"/{secret}/"):
                return self.send_error(403)
            channel, _, file = self.path.removeprefix(f"/{secret}/").partition("/")
            headers = {name: self.headers[name] for name in _PASSED_ON if name in self.headers}
            try:
                answer = request(f"{unquote(channel)}/{file}", self.command, headers)
            except OSError as error:
                if told.acquire(blocking=False):  # rattler reports only the status
                    print(f"warning: {hide_credentials(error)}", file=sys.stderr)
                return self.send_error(502)
            with answer:
                self.send_response(answer.status_code)
                for name in (name for name in _PASSED_BACK if name in answer.headers):
                    self.send_header(name, answer.headers[name])
                self.end_headers()
                shutil.copyfileobj(answer.raw, self.wfile, 1 << 20)

        do_HEAD = do_GET

        def log_message(self, format: str, *args: object) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 256

        def handle_error(self, request: object, client_address: object) -> None:
            """rattler sees the cut-off answer, and says so."""

    server = Server(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/{secret}"
