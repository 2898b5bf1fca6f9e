"""A mock of the hosted service on loopback, written from the requests of its client, anaconda-client."""

import contextlib
import email
import hashlib
import json
import re
from urllib.parse import unquote

import support
from jaxlib_feedstock.channels.archives import read_info
from jaxlib_recipe.backends import catalog

TOKEN = "mock-token-5d41"
OWNER = catalog().upload_to.split()[0]


class MockService:
    def __init__(self, folder):
        self.folder, self.url = folder, ""
        self.labels, self.records, self.staged = {}, {}, {}  # by SUBDIR/FILE
        self.room = 1 << 40
        self.views = [frozenset()]  # each set of files that users could see, in order

    def visible(self, label="main"):
        return frozenset(name for name, labels in self.labels.items() if label in labels)

    def variables(self):
        (self.folder / "data").mkdir(exist_ok=True)
        (self.folder / "data/config.yaml").write_text(f"url: {self.url}/api\n")
        (self.folder / "condarc").write_text(f"custom_channels:\n  {OWNER}: {self.url}\n")
        return {"BINSTAR_TOKEN": TOKEN, "BINSTAR_CONFIG_DIR": str(self.folder), "CONDARC": str(self.folder / "condarc")}

    def _file(self, name):
        return self.folder / name.partition("/")[2]

    def _index(self, label, subdir):
        listed = {self._file(n).name: self.records[n] for n in self.visible(label) if n.startswith(f"{subdir}/")}
        return {"info": {"subdir": subdir}, "packages": {}, "packages.conda": listed}

    def _store(self, name, kind, body):
        form = email.message_from_bytes(f"Content-Type: {kind}\r\n\r\n".encode() + body)
        (content,) = (part.get_payload(decode=True) for part in form.get_payload() if part.get_filename())
        self._file(name).write_bytes(content)
        record = json.loads(read_info(self._file(name), "index.json")["index.json"])
        self.records[name] = record | {"size": len(content), "sha256": hashlib.sha256(content).hexdigest()}
        return 201, {}

    def _relabel(self, method, label, to, asked):
        for name in self.visible(label) if to or not asked["basename"] else [asked["basename"]]:
            (self.labels[name].discard if method == "DELETE" else self.labels[name].add)(to or label)
        return 201, {}

    def _api(self, method, kind, rest, asked):
        name = "/".join(rest[2:])
        if kind in ("package", "release"):
            return 200, {}
        if kind == "channels":
            return self._relabel(method, rest[0], name, asked)
        if kind == "stage":
            if sum(self.records[one]["size"] for one in self.labels) >= self.room:
                return 402, {"error": "Storage requirements exceeded"}
            self.staged[name] = set(asked["channels"])
            return 200, {"post_url": f"{self.url}/store/{name}", "form_data": {}, "dist_id": name}
        if kind == "commit":
            self.labels[name] = self.staged.pop(name)
        if name not in self.labels:
            return 404, {"error": "not found"}
        return 200, {"labels": sorted(self.labels.pop(name) if method == "DELETE" else self.labels[name])}

    def answer(self, method, path, headers, body):
        if found := re.fullmatch(rf"/{OWNER}(?:/label/([^/]+))?/([^/]+)/repodata\.json", path):
            return 200, self._index(found[1] or "main", found[2])
        if path.startswith("/store/"):
            return self._store(path.removeprefix("/store/"), headers["Content-Type"], body)
        if not path.startswith("/api/"):
            return 404, {}
        if headers["Authorization"] != f"token {TOKEN}":
            return 401, {"error": "Invalid token"}
        _, _, kind, _, *rest = path.split("/")
        answered = self._api(method, kind, rest, json.loads(body or "{}"))
        self.views += [self.visible()] if self.visible() != self.views[-1] else []
        return answered


@contextlib.contextmanager
def running(folder):
    folder.mkdir()
    service = MockService(folder)

    class Handler(support.QuietHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers["Content-Length"] or 0))
            status, answer = service.answer(self.command, unquote(self.path), self.headers, body)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(b"" if self.command == "HEAD" else json.dumps(answer).encode())

        do_POST = do_DELETE = do_HEAD = do_GET

    with support.serving(folder, Handler) as service.url:
        yield service
