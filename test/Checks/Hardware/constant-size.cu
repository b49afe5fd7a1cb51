// RUN: %check %s --checks constant-size --targets nvcc,hipcc --rejected-by nvcc --accepted-by hipcc \
// RUN:   -- -DOVERFLOW
// RUN: %check %s --checks constant-size --targets nvcc --prefix NONE --accepted-by nvcc
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

__constant__ float first[8192];
__constant__ float second[8192];
__device__ float global[20000];
template <int N> __constant__ float uninstantiated[N];
#ifdef OVERFLOW
__constant__ float third[1]; // EXPECT: error constant-size [nvcc] 'third' brings the unit's constant memory to 65540
#endif
__global__ void sum(float* x, int i) { *x = first[i] + second[i] + global[i]; }
