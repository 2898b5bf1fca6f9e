"""BuildGrid, a real cache and execution service, on loopback."""

import contextlib
import socket
import subprocess
import sys
import time

from jaxlib_feedstock import ROOT
from support import run

VERSION = "0.2.53"  # the last that runs on SQLite
CONFIG = """
server: [!channel {{address: "127.0.0.1:{port}", insecure-mode: true}}]
authorization: {{method: none}}
monitoring: {{enabled: false}}
thread-pool-size: 250
connections: [!sql-connection &sql {{connection-string: "sqlite:///{folder}/jobs.db", connection-timeout: 60}}]
storages: [!lru-storage &storage {{size: 256M}}]
caches: [!lru-action-cache &cache {{storage: *storage, max-cached-refs: 9999}}]
schedulers:
  - !sql-scheduler &scheduler
    sql: *sql
    storage: *storage
    action-cache: *cache
    poll-interval: 0.05
    bot-poll-interval: 0.05
    assigners: [!priority-age-assigner {{count: 1, interval: 0.05, failure-backoff: 0.05}}]
    property-set: !dynamic-property-set {{match-property-keys: [OSFamily, ISA, pool]}}
instances:
  - name: team
    services:
      - !action-cache {{cache: *cache}}
      - !cas {{storage: *storage}}
      - !bytestream {{storage: *storage}}
      - !execution {{scheduler: *scheduler}}
"""


@contextlib.contextmanager
def _running(command, log):
    with log.open("w") as sink, subprocess.Popen(command, stdout=sink, stderr=subprocess.STDOUT) as process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def cluster(folder):
    """Its address. The instance is `team`, and the mock worker writes each action's platform to worker.log."""
    run(sys.executable, "-m", "venv", folder / "venv")
    run(folder / "venv/bin/pip", "install", "--no-compile", f"buildgrid=={VERSION}")
    tables = "import sqlalchemy, sys; from buildgrid.server.sql.models import Base;"
    tables += "Base.metadata.create_all(sqlalchemy.create_engine(sys.argv[1]))"
    run(folder / "venv/bin/python", "-c", tables, f"sqlite:///{folder}/jobs.db")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (folder / "config.yml").write_text(CONFIG.format(port=port, folder=folder))
    with _running([folder / "venv/bin/bgd", "server", "start", folder / "config.yml"], folder / "server.log") as server:
        while True:
            assert server.poll() is None, (folder / "server.log").read_text()
            with contextlib.suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.2)
        worker = [folder / "venv/bin/python", "-IBu", ROOT / "tests/mock_worker.py", f"127.0.0.1:{port}"]
        with _running(worker, folder / "worker.log"):
            yield f"grpc://127.0.0.1:{port}"
