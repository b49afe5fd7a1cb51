// RUN: %check %s --checks vendor-intrinsic --targets all --only faults.cu \
// RUN:   --rejected-by hipcc,nvcc
// RUN: %check %s --checks vendor-intrinsic --targets nvcc --only fixable.cu \
// RUN:   --prefix FIXABLE --unsafe-fixes --compile-with nvcc

//--- faults.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

__global__ void cuda_only(int* x) {
  x[0] = __shfl_down_sync(0xffffffffu, x[0], 1); // EXPECT: error vendor-intrinsic [hipcc] '__shfl_down_sync'
  x[1] = __dp4a(x[1], x[2], 0); // EXPECT: error vendor-intrinsic [hipcc]
  __syncwarp(); // EXPECT: error vendor-intrinsic [hipcc]
}
__global__ void hip_only(int* x) {
  x[0] = __lane_id(); // EXPECT: error vendor-intrinsic [nvcc,clang]
  x[1] = __builtin_amdgcn_readfirstlane(x[1]); // EXPECT: error vendor-intrinsic [nvcc,clang]
  x[2] = __shfl_xor(x[2], 1); // EXPECT: error vendor-intrinsic [nvcc,clang]
}
__global__ void portable(int* x) {
#if defined(__HIP__)
  *x = __any(*x);
#else
  *x = __any_sync(0xffffffffu, *x);
#endif
  *x = __popc(*x);
}

//--- fixable.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

__global__ void vote(int* x) { *x = __any(*x); } // FIXABLE: error vendor-intrinsic [nvcc] unavailable on sm_70+
// FIXED: __any_sync(0xffffffffu, *x)
