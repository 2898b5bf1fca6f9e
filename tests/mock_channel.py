"""Mock channels for solvers: a real channel's index with its records changed, and no packages."""

import json

from jaxlib_feedstock.channels import patches
from jaxlib_feedstock.channels.records import Record

SUBDIRS = ("linux-64", "noarch")


def records_of(channel):
    """As the packages have them, before any patch."""
    indexes = (json.loads((channel / subdir / "repodata_from_packages.json").read_bytes()) for subdir in SUBDIRS)
    return [record for index in indexes for record in index["packages.conda"].values()]


def at_version(record, old, new):
    return json.loads(json.dumps(record).replace(old, new))


def write(folder, records, *, patched=True):
    named = {f"{one['name']}-{one['version']}-{one['build']}.conda": one for one in records}
    changes = patches.changes({name: Record.of(one) for name, one in named.items()}) if patched else {}
    for subdir in SUBDIRS:
        listed = {name: one | changes.get(name, {}) for name, one in named.items() if one["subdir"] == subdir}
        (folder / subdir).mkdir(parents=True)
        index = {"info": {"subdir": subdir}, "packages": {}, "packages.conda": listed}
        (folder / subdir / "repodata.json").write_text(json.dumps(index))
    return folder
