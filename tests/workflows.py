"""Reading GitHub's workflows as GitHub would, for the expressions that ours use."""

import re
from dataclasses import dataclass, field

import yaml

from jaxlib_feedstock import ROOT


def load(name):
    return yaml.safe_load((ROOT / ".github/workflows" / name).read_bytes())


@dataclass
class Run:
    """One run of a workflow. `context` has dotted keys, such as vars.SOURCE_JOBS."""

    workflow: dict
    context: dict = field(default_factory=dict)
    failed: set = field(default_factory=set)

    def value(self, expression, **more):
        known = {"github.event_name": "push", "github.ref": "refs/heads/main", **self.context, **more}
        names = r"'[^']*'|\b[a-z]+(?:\.[\w-]+)+"
        text = re.sub(names, lambda m: m[0] if m[0][0] == "'" else repr(known.get(m[0], "")), expression)
        found = eval(
            " ".join(text.replace("&&", " and ").replace("||", " or ").split()), {"contains": str.__contains__}
        )
        return str(found).lower() if isinstance(found, bool) else found

    def text(self, template, **more):
        return re.sub(r"\$\{\{(.*?)\}\}", lambda found: self.value(found[1], **more), str(template))

    def holds(self, part, **more):
        return self.value(part.get("if", "'always'"), **more) not in ("", "false")

    def jobs(self):
        """Those that start, in order, once for each entry of their matrix. Each needs all that it names to pass."""
        passed = set()
        for name, job in self.workflow["jobs"].items():
            needs = job.get("needs", [])
            if not (passed >= ({needs} if isinstance(needs, str) else set(needs)) and self.holds(job)):
                continue
            for output in job.get("outputs", ()):
                self.context[f"needs.{name}.outputs.{output}"] = self.text(job["steps"][0]["env"][output.upper()])
            for entry in job.get("strategy", {}).get("matrix", {}).get("include", [{}]):
                yield name, job, entry
            passed |= {name} - self.failed


def runner_of(job, entry):
    return str(entry.get("runs_on", job["runs-on"]))
