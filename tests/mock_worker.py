"""A mock of a remote worker, written from the Remote Execution and Remote Workers APIs. It runs in BuildGrid's
environment, and executes each action for real in a folder of its own."""

import hashlib
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import grpc
from buildgrid._protos.build.bazel.remote.execution.v2 import remote_execution_pb2 as api
from buildgrid._protos.build.bazel.remote.execution.v2 import remote_execution_pb2_grpc as services
from buildgrid._protos.google.devtools.remoteworkers.v1test2 import bots_pb2 as bots
from buildgrid._protos.google.devtools.remoteworkers.v1test2 import bots_pb2_grpc

INSTANCE = "team"
PROPERTIES = {"OSFamily": "linux", "ISA": "x86-64", "pool": "large"}
channel = grpc.insecure_channel(sys.argv[1])
storage = services.ContentAddressableStorageStub(channel)


def read(digest):
    return storage.BatchReadBlobs(api.BatchReadBlobsRequest(instance_name=INSTANCE, digests=[digest])).responses[0].data


def store(data):
    digest = api.Digest(hash=hashlib.sha256(data).hexdigest(), size_bytes=len(data))
    blobs = [{"digest": digest, "data": data}]
    storage.BatchUpdateBlobs(api.BatchUpdateBlobsRequest(instance_name=INSTANCE, requests=blobs))
    return digest


def lay_out(digest, folder):
    folder.mkdir(exist_ok=True)
    listing = api.Directory.FromString(read(digest))
    for file in listing.files:
        (folder / file.name).write_bytes(read(file.digest))
        (folder / file.name).chmod(0o755 if file.is_executable else 0o644)
    for child in listing.directories:
        lay_out(child.digest, folder / child.name)


def execute(action, root):
    command = api.Command.FromString(read(action.command_digest))
    print(json.dumps({one.name: one.value for one in (action.platform.properties or command.platform.properties)}))
    lay_out(action.input_root_digest, root)
    outputs = command.output_paths or command.output_files
    for name in outputs:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
    env = {one.name: one.value for one in command.environment_variables}
    done = subprocess.run(command.arguments, cwd=root, env=env, capture_output=True)
    files = [{"path": name, "digest": store((root / name).read_bytes())} for name in outputs if (root / name).exists()]
    return api.ActionResult(exit_code=done.returncode, stderr_raw=done.stderr, output_files=files)


def main():
    server = bots_pb2_grpc.BotsStub(channel)
    device = {"handle": "cpu", "properties": [{"key": key, "value": value} for key, value in PROPERTIES.items()]}
    session = bots.BotSession(bot_id="mock", status=bots.OK, worker={"devices": [device]})
    session = server.CreateBotSession(bots.CreateBotSessionRequest(parent=INSTANCE, bot_session=session), timeout=300)
    while True:
        for lease in session.leases:
            if lease.state == bots.PENDING:
                lease.state = bots.ACTIVE
            elif lease.state == bots.ACTIVE:
                with tempfile.TemporaryDirectory() as root:
                    lease.result.Pack(execute(api.Action.FromString(lease.payload.value), Path(root)))
                lease.state = bots.COMPLETED
        request = bots.UpdateBotSessionRequest(name=session.name, bot_session=session)
        session = server.UpdateBotSession(request, timeout=300)


if __name__ == "__main__":
    main()
