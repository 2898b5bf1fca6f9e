"""The driver as build.sh runs it."""

import os
import shutil
import signal
from dataclasses import replace
from pathlib import Path

from ..errors import FeedstockError
from ..handover import Handover
from ..rows import Row
from . import driver, host
from .plan import Goal, make_plan
from .settings import Settings


def build_wheels(row: Row, work: Path, handover: Handover) -> Handover:
    settings = Settings.from_environment()
    if (found := settings.id_for(row)) != os.environ["JAXLIB_SETTINGS_ID"]:
        raise FeedstockError(
            f"The packages' hash would not match their settings: the variant key bazel_settings should be {found}. "
            "Set it, or let `scripts/feedstock build --origin source` do so."
        )
    tree, output_base, prefix = work / "jax", work / "bazel", Path(os.environ["PREFIX"])
    subdir = os.environ["build_platform"]  # noqa: SIM112
    machine = host.inspect(row, settings, subdir=subdir, output_base=output_base, prefix=prefix)
    plan = make_plan(row, settings, machine, Goal(version=row.lock.version))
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
        built_against=_built_against(row, settings),
        strip=not settings.debug,
    )


def _built_against(row: Row, settings: Settings) -> dict[str, str]:
    """The audit holds the run pins against these."""
    if not row.cudnn:
        return {}
    backend, toolkit = row.backend, row.lock.toolkits[row.backend.name]
    if settings.local_cuda:
        return {**toolkit.pins, "libcudnn": toolkit.cudnn[row.cudnn]}
    return {
        "cuda-version": backend.source["cuda"].rpartition(".")[0],
        "libcudnn": backend.cudnn[row.cudnn]["source"],
        "nccl": backend.source["nccl"],
    }
