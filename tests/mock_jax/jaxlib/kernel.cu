#include <cuda_runtime.h>
#include <cudnn_version.h>
#include <nccl.h>

#define TEXT(x) #x
#define VALUE(x) TEXT(x)

extern "C" __global__ void scale(float *x) { x[threadIdx.x] = tanf(x[threadIdx.x]); }

__device__ char compiled_against[] =
    "cuda=" VALUE(CUDART_VERSION) " cudnn=" VALUE(CUDNN_MINOR) " nccl=" VALUE(NCCL_MAJOR) ";";
