"""A wheel with upstream's name. `contents` maps a file to its folder, or to its path if that ends in .so."""

load("@wheel_settings//:defs.bzl", "PYTHON", "VERSION")

def wheel(name, project, contents):
    python = "cp" + PYTHON.replace(".", "").replace("-ft", "")
    tag = "py3-none" if project.endswith("pjrt") else "%s-%s%s" % (python, python, "t" if "ft" in PYTHON else "")
    native.genrule(
        name = name,
        srcs = contents.keys() + ["pack.py"],
        outs = ["dist/%s-%s-%s-manylinux_2_27_x86_64.whl" % (project, VERSION, tag)],
        cmd = "python3 $(location pack.py) $@ " + " ".join(["$(location %s)=%s" % pair for pair in contents.items()]),
    )
