// A call through a pointer is followed if the pointer is a constant.
// RUN: %check %s --checks host-call --targets nvcc,hipcc --rejected-by nvcc,hipcc --fix
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
int twice(int x) { return 2 * x; }
// FIXED: __host__ __device__ int twice
constexpr int (*scale)(int) = twice;
__global__ void constant(int *v) { *v = scale(*v); } // EXPECT: error host-call [nvcc,hipcc] 'twice'
__global__ void variable(int *v, int (*function)(int)) { *v = function(*v); }
