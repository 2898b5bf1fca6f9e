"""A made-up vendor, copied into a feedstock as vendors/toy.py. Like libtpu, it has one wheel and its own versions."""

from dataclasses import dataclass

from jaxlib_recipe.vendors.base import AuditRules, Backend, Needs, Step


@dataclass(frozen=True, kw_only=True)
class Toy(Backend):
    runtime: str

    checks = __name__
    audit_rules = AuditRules(driver=[r"libtoydriver\.so\.1"])

    @property
    def plugin(self):
        return "libtoy"

    def wheel_versions(self, release, asked):
        return asked("libtpu", "tpu")  # the real jax wheel knows no toy

    def needs(self, row):
        return Needs(jaxlib_run=[self.runtime])

    def check_steps(self, scratch):
        return [Step("greets")]


def greets(backend):
    import libtoy

    print(f"{backend.name} says {libtoy.GREETING}")


BACKEND = Toy
