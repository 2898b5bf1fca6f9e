"""The driver as build.sh runs it."""

import os
import shutil
import signal
from dataclasses import replace
from pathlib import Path

from ..errors import FeedstockError
from ..rows import Row
from ..steps.handover import Handover
from . import driver, host
from .plan import Goal, make_plan
from .settings import Settings


def build_wheels(row: Row, work: Path, handover: Handover) -> Handover:
    settings = Settings.from_environment()
    rules = row.backend.source_rules(row)
    for key, variable, value in (
        ("bazel_settings", "JAXLIB_SETTINGS_ID", rules.settings_id(settings)),
        ("local_toolkit", "JAXLIB_LOCAL_TOOLKIT", "yes" if rules.local_toolkit(settings) else "no"),
    ):
        if os.environ[variable] != value:
            raise FeedstockError(
                f"The packages would not match their settings: the variant key {key} should be '{value}'. "
                "Set it, or let `scripts/feedstock build --origin source` do so."
            )
    tree, output_base, prefix = work / "jax", work / "bazel", Path(os.environ["PREFIX"])
    subdir = os.environ["build_platform"]  # noqa: SIM112
    machine = host.inspect(row, settings, subdir=subdir, output_base=output_base, prefix=prefix)
    plan = make_plan(row, settings, machine, Goal(version=row.lock.version, tree=tree))
    print(plan, flush=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that Bazel's server is stopped
    try:
        built = driver.build(plan, tree, bazel=Path(os.environ["BUILD_PREFIX"], "bin/bazel"), prefix=prefix)
        wheels = [str(shutil.move(path, work / path.name)) for path in built]
    finally:
        driver.clean(tree, output_base)
    return replace(
        handover,
        wheels=handover.wheels + wheels,
        targets=list(plan.targets),
        cpu_baseline=settings.cpu_baseline,
        built_against=rules.built_against(settings),
        strip=not settings.debug,
    )
