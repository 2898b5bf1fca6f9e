"""Running the libraries that people install beside JAX."""

import os
import subprocess
import tempfile
from pathlib import Path

from jaxlib_recipe import schema, yamlfile
from jaxlib_recipe.process import gist

from ..toolenvs.tools import Tools

SECONDS = 300


def samples() -> dict[str, str]:
    path = Path(__file__).with_name("ecosystem.yaml")
    return schema.read(dict[str, str], yamlfile.load(path), schema.Place(path, "Restore it from git."))


def fault(prefix: Path, library: str) -> str:
    """Why the library's sample fails in the environment, or nothing."""
    env = {"PATH": os.defpath, "HOME": str(prefix), "JAX_PLATFORMS": "cpu", "TPU_SKIP_MDS_QUERY": "1"}
    with tempfile.TemporaryDirectory() as scratch:
        script = Path(scratch, "sample.py")  # a file, since chex reads its caller's source
        script.write_text(samples()[library], encoding="utf-8")
        command = [Tools(prefix).program("python"), "-I", str(script)]
        try:
            done = subprocess.run(command, env=env, capture_output=True, text=True, errors="replace", timeout=SECONDS)
        except subprocess.TimeoutExpired:
            return f"no result in {SECONDS} s"
    return (gist(done.stderr) or [f"exit status {done.returncode}"])[-1][:200] if done.returncode else ""
