"""Who asks for what, and what they should get. docs/packages.md shows this table."""

from typing import NamedTuple

from current import RELEASE, ROCM_RELEASE

NONE = "no solution"


class Scenario(NamedTuple):
    driver: str
    request: str
    backend: str  # or NONE
    release: str = RELEASE  # empty for any
    gpu: str = ""  # the compute capability
    channel: str = "built"  # the fixture
    gives: tuple[str, ...] = ()  # NAME=GLOB of further packages' versions
    unhindered: str = ""  # a package that must get the version that it gets with no JAX
    but: dict[str, str] = {}  # a solver, and the backend that it gives instead  # noqa: RUF012

    def __str__(self):
        return "-".join(filter(None, (self.driver or "no-driver", self.gpu, self.request, self.channel)))


OLDER = f"jax<{RELEASE}"
BLIND = {"mamba": "cuda13", "pixi": "cuda13"}  # they have no __cuda_arch

SCENARIOS = [
    # The driver alone
    Scenario("", "jax", "cpu"),
    Scenario("11.8", "jax", "cpu"),
    Scenario("12.0", "jax", "cuda12"),
    Scenario("12.9", "jax", "cuda12", gives=("cuda-version=12.9", "libcudnn=9.10.*")),
    Scenario("13.0", "jax", "cuda13"),
    Scenario("13.2", "jax", "cuda13", gives=("cuda-version=13.[2-9]", "libcudnn=9.[2-9]?.*")),
    Scenario("13.2", "jaxlib", "cuda13"),
    # The GPU
    Scenario("13.0", "jax", "cuda12", gpu="7.0", but=BLIND),
    Scenario("13.0", "jax", "cuda13", gpu="7.5"),
    Scenario("13.0", "jax jaxlib-cuda12", "cuda12", gpu="7.0"),
    # Neighbours
    Scenario("13.2", "jax cupy", "cuda13", unhindered="cupy"),
    Scenario("13.2", "jax triton", "cuda13", unhindered="triton"),
    Scenario("13.2", "jax pytorch", "cuda13", unhindered="pytorch"),
    Scenario("12.8", "jax cupy", "cuda12", unhindered="cupy"),
    Scenario("13.2", "jax optax numpyro", "cuda13", unhindered="numpyro"),
    Scenario("", "jax keras", "cpu", unhindered="keras"),
    Scenario("13.2", "jax flax", "cuda12", release="", but={"pixi": NONE}),
    Scenario("", "jax flax", "cpu", release="", but={"pixi": NONE}),
    Scenario("", "jax flax", "cpu", release="0.10.2", channel="with_0_10_2"),
    # Pinned libraries
    Scenario("13.2", "jax cuda-version=12.6", "cuda12"),
    Scenario("13.2", "jax cuda-version=12.8", "cuda12"),
    Scenario("13.2", "jax cuda-version=12.9", "cuda12"),
    Scenario("13.2", "jax cuda-version=13.0", "cuda13"),
    Scenario("13.2", "jax cuda-version=13.1", "cuda13"),
    Scenario("13.2", "jax cuda-version=13.2", "cuda13"),
    Scenario("12.8", "jax jaxlib-cuda12 cuda-version=12.8", "cuda12"),
    Scenario("13.2", "jax jaxlib-cuda13 cuda-version=13.0", "cuda13"),
    Scenario("13.2", "jax cudnn=9.17", "cuda13"),
    Scenario("13.2", "jax jaxlib=*=*cudnn912*", "cuda13", gives=("libcudnn=9.1[2-9].*",)),
    # Pinned releases
    Scenario("13.2", OLDER, "cuda13", release=ROCM_RELEASE),
    Scenario("12.4", OLDER, "cuda12", release=ROCM_RELEASE),
    Scenario("", OLDER, "cpu", release=ROCM_RELEASE),
    Scenario("13.2", "jax", "cuda13", channel="cpu_ahead"),
    Scenario("12.4", "jax", "cuda12", channel="cpu_ahead"),
    Scenario("", "jax=99", "cpu", release="99.0", channel="cpu_ahead"),
    # A backend by name
    Scenario("13.2", "jax jaxlib=*=cuda12*", "cuda12"),
    Scenario("13.2", "jax jaxlib-cpu", "cpu"),
    Scenario("13.2", "jax jaxlib-cuda13", "cuda13"),
    Scenario("13.2", "jax jaxlib-rocm", "rocm7", release=ROCM_RELEASE),
    Scenario("", "jax jaxlib=*=rocm*", "rocm7", release=ROCM_RELEASE),
    Scenario("", "jax jaxlib=*=rocm10*", "rocm10", release=ROCM_RELEASE),
    # What must not solve
    Scenario("12.9", "jax jaxlib-cuda13", NONE),
    Scenario("", f"{OLDER} jaxlib=={RELEASE}", NONE),
    Scenario("13.2", f"jaxlib<{RELEASE} jax-cuda13-plugin=={RELEASE}", NONE),
]
