// `assert` is available in device code, so it does not prevent an annotation.
// RUN: %check %s --checks host-call --targets nvcc,hipcc --fix
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
#include <cassert>
inline int halve(int x) { assert(x % 2 == 0); return x / 2; }
// FIXED: __host__ __device__ inline int halve
__global__ void kernel(int *v) { *v = halve(*v); } // EXPECT: error host-call
