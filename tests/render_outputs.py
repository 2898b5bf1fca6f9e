"""Runs in the tool environment: prints what real conda-build renders for each variant file, as JSON."""

import json
import sys
from pathlib import Path

import replacements
from conda_build import api
from conda_build.render import bldpkg_path

replacements.apply(replacements.Job.RENDER)
recipe, result, *variants = sys.argv[1:]
rendered = {}
for variant in variants:
    outputs = api.render(
        recipe,
        variant_config_files=[variant],
        finalize=False,
        bypass_env_check=True,
        verbose=False,
        croot=f"{result}-root",
    )
    rendered[Path(variant).stem] = [
        {
            "file": "/".join(Path(bldpkg_path(output)).parts[-2:]),
            "name": output.name(),
            "version": output.version(),
            "build": output.build_id(),
            "requirements": output.get_section("requirements"),
        }
        for output, _, _ in outputs
    ]
Path(result).write_text(json.dumps(rendered))
