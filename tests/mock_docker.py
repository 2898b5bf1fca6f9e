"""A mock of `docker`, from its manual: `run` starts the job's script here, with the variables that -e names.

$IMAGE is a conda environment with what the script would install into the image, so those lines are left out.
"""

import os
import re
import sys
from itertools import pairwise
from pathlib import Path

if sys.argv[1] == "run":
    words, image = sys.argv[2:], os.environ["IMAGE"]
    passed = [name for flag, name in pairwise(words) if flag == "-e" and name in os.environ]
    recipe, root = (mount.split(":")[0] for flag, mount in pairwise(words) if flag == "-v")
    script = Path(words[-1].replace("/home/conda/feedstock_root", root)).read_text()
    script = re.sub(r"(?ms)^mv /opt/conda.*?^(?=export)", "", script).replace("/opt/conda", image)
    inside = {"FEEDSTOCK_ROOT": root, "RECIPE_ROOT": recipe, "HOME": str(Path(root).parent), "PATH": os.defpath}
    command = ["bash", "-c", f"source {image}/bin/activate\n{script}"]
    os.execvpe("bash", command, {name: os.environ[name] for name in passed} | inside)
