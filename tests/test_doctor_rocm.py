"""jaxlib-doctor and AMD: real environments, on mocks of the kernel's files and of ROCm."""

import pytest

from current import SITE
from jaxlib_doctor.installation import Installation
from jaxlib_recipe.backends import catalog
from patient import amd_machine, failing
from support import edit, mock_libraries

GFX90C, GFX1100 = 90012, 110000


@pytest.fixture
def shell(shell_in, rocm_env, tmp_path):
    """With a ROCm that fits."""
    opened = shell_in(rocm_env)
    mock_libraries(rocm_env, "rocm7", tmp_path / "rocm/lib")
    (tmp_path / "rocm/.info").mkdir()
    (tmp_path / "rocm/.info/version").write_text("7.14.0\n")
    opened.export(ROCM_PATH=tmp_path / "rocm", JAX_PLATFORMS="")
    return opened


def test_with_no_rocm_it_names_the_one_that_is_needed(shell_in, rocm_env, tmp_path):
    shell = shell_in(rocm_env)
    shell.export(ROCM_PATH=tmp_path)
    checks = shell.doctor("--no-device")
    assert failing(checks) == {"rocm-libraries"}
    assert "libamdhip64.so.7" in checks["rocm-libraries"]["detail"]
    assert "ROCm 7.14" in checks["rocm-libraries"]["fix"]
    assert checks["computation"]["status"] == "ok"


def test_a_rocm_that_is_too_old_or_another_major_version(shell, tmp_path):
    for library in tmp_path.glob("rocm/lib/librocm_sysdeps_*"):
        library.unlink()
    (tmp_path / "rocm/.info/version").write_text("7.2.0-43\n")
    checks = shell.doctor("--no-device")
    assert failing(checks) == {"rocm-version"}
    assert all(text in checks["rocm-version"]["detail"] for text in ("ROCm 7.14", "0.11.2"))
    assert "has no such build" in checks["rocm-version"]["fix"]
    (tmp_path / "rocm/.info/version").write_text("10.0.0\n")
    assert "jaxlib=*=rocm10*" in shell.doctor("--no-device")["rocm-version"]["fix"]


def test_amds_wheels_are_found_by_the_doctor_and_by_jax(shell_in, rocm_env, tmp_path):
    shell, site = shell_in(rocm_env), tmp_path / ".local" / SITE
    loads = "python -c 'import jax, jax_rocm7_plugin.rocm_plugin_extension, jax_rocm7_plugin._solver'"
    assert "cannot open shared object" in shell(loads, status=1)
    mock_libraries(rocm_env, "rocm7", site / "_rocm_sdk_core/lib")
    for pattern, folder in (
        ("*sysdeps*", "_rocm_sdk_core/lib/rocm_sysdeps"),
        ("*blas*", "_rocm_sdk_libraries_gfx1151"),
    ):
        (site / folder / "lib").mkdir(parents=True)
        for library in site.glob(f"_rocm_sdk_core/lib/lib{pattern}"):
            library.rename(site / folder / "lib" / library.name)
    shell(loads)
    assert not failing(shell.doctor("--no-device"))


def test_the_wheels_targets_are_read_from_its_library(shell, rocm_env):
    assert list(Installation.read(rocm_env).pjrt.targets) == list(catalog().backends["rocm7"].known_targets)
    shell.on_machine(amd_machine(110501, 110002, 90006))
    assert shell.doctor()["gpu"] == {"name": "gpu", "status": "ok", "detail": "gfx1151, gfx1102, gfx906", "fix": None}
    facts = rocm_env / "share/jax-rocm7-pjrt/build.json"
    edit(facts, "gfx1151", "gfx9999")
    try:
        assert "--gfx gfx1151" in shell.doctor()["gpu"]["fix"]
    finally:
        edit(facts, "gfx9999", "gfx1151")


def test_an_unsupported_gpu_beside_a_supported_one(shell, shell_in, cpu_env):
    shell.on_machine(amd_machine(GFX90C, GFX1100))
    assert shell.cured("gpu", status="warn", then=["computation"])["fix"] == "export ROCR_VISIBLE_DEVICES=1"
    shell("unset ROCR_VISIBLE_DEVICES; export HIP_VISIBLE_DEVICES=0")
    shell.cured("gpu", then=["computation"])
    assert "jaxlib=*=rocm7*" in shell_in(cpu_env).doctor()["variant"]["fix"]


def test_access_to_the_device(shell):
    shell.on_machine({"dev/null": ""})
    assert "amdgpu" in shell.doctor()["rocm-device"]["fix"]
    shell.on_machine({"dev/dxg": ""})
    checks = shell.doctor()
    assert (checks["rocm-device"]["status"], failing(checks)) == ("ok", {"computation"})
    shell.on_machine(amd_machine(GFX1100))
    (shell.machine / "dev/kfd").unlink()
    checks = shell.doctor()
    assert failing(checks) == {"rocm-device"}
    assert "render,video" in checks["rocm-device"]["fix"]
