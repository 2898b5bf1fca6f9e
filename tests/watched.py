"""watched.py CHANNEL N WORDS… runs the tool, and reads the channel before each rename or deletion in it. At the Nth,
the process is killed outright."""

import hashlib
import itertools
import json
import os
import signal
import sys
from pathlib import Path

from conda_package_streaming.package_streaming import zstd


def indexed(channel, index="repodata.json"):
    found = {}
    for path in channel.glob(f"*/{index}"):
        listed = json.loads(zstd.decompress(path.read_bytes()) if path.suffix == ".zst" else path.read_bytes())
        found |= {f"{path.parent.name}/{name}": record for name, record in listed["packages.conda"].items()}
    return found


def check_index(channel):
    for index in ("repodata.json", "repodata.json.zst", "current_repodata.json", "repodata_from_packages.json"):
        for name, record in indexed(channel, index).items():
            assert (channel / name).exists(), f"{index} names the missing {name}"
            assert hashlib.sha256((channel / name).read_bytes()).hexdigest() == record["sha256"], f"{name} differs"


if __name__ == "__main__":
    from jaxlib_feedstock import cli

    channel, changes = Path(sys.argv[1]), itertools.count(1)

    def watch(event, arguments):
        if event in ("os.rename", "os.remove") and str(arguments[0]).startswith(str(channel)):
            check_index(channel)
            if next(changes) == int(sys.argv[2]):
                os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(watch)
    sys.exit(cli.main(sys.argv[3:]))
