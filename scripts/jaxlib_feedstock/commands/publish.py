"""`publish`: audited packages into a served channel."""

from argparse import Namespace

from ..channels import editing, publishing


def run(args: Namespace) -> None:
    editing.check_folder(args.channel)
    packages = publishing.collect([args.source])
    publishing.audit({name: path for name, path in packages.items() if not (args.channel / name).exists()})
    for folder in reversed([path for path in (args.channel, *args.channel.parents) if not path.exists()]):
        folder.mkdir(exist_ok=True)
        folder.chmod(folder.stat().st_mode | 0o755)  # for the web server, whatever the umask
    added = publishing.add(args.channel, packages, overwrite=False, strict=args.strict)
    print(f"{args.channel}: {len(added)} packages added, {len(packages) - len(added)} already there")
