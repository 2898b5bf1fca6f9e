"""A mock of NVIDIA's driver library, which answers the doctor's questions and nothing else."""

from support import shared_library

SOURCE = """
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
static const int capabilities[] = {CAPABILITIES 0};
static int count(void) {
  const char *visible = getenv("CUDA_VISIBLE_DEVICES");
  int all = sizeof capabilities / sizeof(int) - 1;
  return visible && (!*visible || atoi(visible) < 0 || atoi(visible) >= all) ? 0 : all;
}
int cuInit(unsigned flags) { ON_INIT; return count() ? 0 : 100; }
int cuDriverGetVersion(int *version) { *version = VERSION; return 0; }
int cuDeviceGetCount(int *found) { *found = count(); return 0; }
int cuDeviceGet(int *device, int number) { *device = number; return 0; }
int cuDeviceGetName(char *name, int size, int device) { strcpy(name, "Mock GPU"); return 0; }
int cuDeviceGetAttribute(int *value, int which, int device) {
  *value = which == 75 ? capabilities[device] / 10 : capabilities[device] % 10;
  return 0;
}
"""


def mock_driver(folder, cuda, *capabilities, on_init="", name="driver"):
    """The environment variables that put it in place."""
    major, minor = map(int, cuda.split("."))
    listed = "".join(f"{capability}," for capability in capabilities)
    flags = (f"-DVERSION={major * 1000 + minor * 10}", f"-DCAPABILITIES={listed}", f"-DON_INIT={on_init}")
    return {"LD_LIBRARY_PATH": str(shared_library(folder / name / "libcuda.so.1", *flags, source=SOURCE).parent)}
