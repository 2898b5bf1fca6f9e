"""Mock channels for solvers: a real channel's index with its records changed, and no packages."""

import json

SUBDIRS = ("linux-64", "noarch")


def records_of(channel):
    indexes = (json.loads((channel / subdir / "repodata.json").read_bytes()) for subdir in SUBDIRS)
    return [record for index in indexes for record in index["packages.conda"].values()]


def at_version(record, old, new):
    return json.loads(json.dumps(record).replace(old, new))


def write(folder, records):
    for subdir in SUBDIRS:
        named = {f"{r['name']}-{r['version']}-{r['build']}.conda": r for r in records if r["subdir"] == subdir}
        (folder / subdir).mkdir(parents=True)
        index = {"info": {"subdir": subdir}, "packages": {}, "packages.conda": named}
        (folder / subdir / "repodata.json").write_text(json.dumps(index))
    return folder
