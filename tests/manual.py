"""The manual's commands, run as a reader would type them."""

import re

import solvers
import support
from jaxlib_feedstock import ROOT


def blocks(page, heading="", language="sh"):
    """Those of one section, or of the whole page."""
    text = (ROOT / page).read_text()
    section = text.split(f"\n## {heading}\n")[1].partition("\n## ")[0] if heading else text
    return re.findall(rf"```{language}\n(.*?)```", section, re.S)


def commands(page, marker):
    """The lines of the code block that holds `marker`."""
    return next(block for block in blocks(page) if marker in block).splitlines()


def in_shell(prefix, lines, home, *, status=0, wrapped=lambda *words: words, **variables):
    """With conda and mamba at hand, and the environment active if there is one."""
    conda = support.conda_tools()
    env = solvers.environment(home) | {"CONDA_ALWAYS_YES": "true", "MAMBA_ALWAYS_YES": "true"}
    env |= {"JAX_PLATFORMS": "cpu", "TPU_SKIP_MDS_QUERY": "1", "PATH": f"{env['PATH']}:{conda.prefix}/bin"}
    for name in ("CONDA_CHANNELS", "CONDA_OVERRIDE_CUDA"):
        del env[name]
    script = [f". {conda.prefix}/etc/profile.d/conda.sh", f"conda activate {prefix}" if prefix else "", "set -e"]
    env |= {name: str(value) for name, value in variables.items()}
    return support.run(*wrapped("bash", "-c", "\n".join([*script, *lines])), env=env, cwd=home, status=status)
