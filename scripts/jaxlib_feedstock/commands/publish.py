"""`publish`: audited packages into a served channel."""

from argparse import Namespace

from jaxlib_recipe.errors import FeedstockError, UsageError

from ..channels import publishing
from ..channels.archives import audit_archive


def run(args: Namespace) -> None:
    publishing.check_folder(args.channel)
    packages = {f"{path.parent.name}/{path.name}": path for path in sorted(args.source.glob("*/*.conda"))}
    if not packages:
        raise UsageError(f"{args.source} has no packages. Run `build` first, or name its output with --from.")
    for name, path in packages.items():
        if not (args.channel / name).exists():
            print(f"auditing {name}", flush=True)
            if findings := audit_archive(path):
                raise FeedstockError(
                    "\n  ".join([f"{path} fails the audit, so nothing was added:", *map(str, findings)])
                )
    added = publishing.add(args.channel, packages, overwrite=False, strict=args.strict)
    print(f"{args.channel}: {len(added)} packages added, {len(packages) - len(added)} already there")
