"""A real HTTP cache for Bazel: Debian's nginx, since conda-forge's has no WebDAV."""

import contextlib
import os
import shutil
import socket
import subprocess
import time

import pytest

from support import run

CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; error_log error.log;
events {{}}
http {{
  access_log off; client_max_body_size 0; client_body_temp_path tmp;
  proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
  server {{
    listen 127.0.0.1:{port}; root store; dav_methods PUT; create_full_put_path on;
    auth_basic cache; auth_basic_user_file users;
  }}
}}
"""


def _program(folder):
    """The installed one, or else a private copy, which needs no root."""
    if found := shutil.which("nginx", path=os.environ["PATH"] + ":/usr/sbin"):
        return found
    if not shutil.which("apt-get"):
        pytest.skip("needs nginx with WebDAV on PATH")
    (folder / "lists/partial").mkdir(parents=True)
    apt = ("apt-get", "-o", f"Dir::State::Lists={folder}/lists", "-o", f"Dir::Cache={folder}")
    run(*apt, "update", status=None)
    run(*apt, "download", "nginx", cwd=folder)
    run("dpkg", "--extract", *folder.glob("nginx_*.deb"), folder / "debian")
    return folder / "debian/usr/sbin/nginx"


@contextlib.contextmanager
def webdav(folder, user, password):
    """Yields the port. What is uploaded lands in `folder`/store."""
    folder.mkdir()
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (folder / "users").write_text(f"{user}:{{PLAIN}}{password}\n")
    (folder / "nginx.conf").write_text(CONFIGURATION.format(port=port))
    with subprocess.Popen([_program(folder), "-p", folder, "-c", "nginx.conf", "-e", "error.log"]) as server:
        try:
            while not (folder / "nginx.pid").exists():
                assert server.poll() is None, "nginx did not start"
                time.sleep(0.05)
            yield port
        finally:
            server.terminate()
