// RUN: %check %s --checks device-exception --targets all --rejected-by hipcc,nvcc
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

__global__ void guarded(int* x) {
  try { // EXPECT: error device-exception [nvcc,hipcc,clang] 'try'
    *x = 1;
  } catch (...) {
  }
}
__host__ __device__ inline void reached() { throw 1; } // EXPECT: error device-exception [nvcc,hipcc,clang]
__host__ __device__ inline void host_used() { throw 1; } // EXPECT: error device-exception [nvcc]
template <class T> __global__ void uninstantiated() { throw 1; } // EXPECT: error device-exception [hipcc,clang]

__host__ __device__ void per_side() {
#if !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)
  throw 1;
#endif
}
template <bool Check> __host__ __device__ void discarded() {
  if constexpr (Check) throw 1;
}
__global__ void kernel() { reached(); per_side(); discarded<false>(); }
void host() { host_used(); throw 1; }
