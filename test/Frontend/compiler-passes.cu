// Each branch that is active in a compiler pass is checked, for the toolchains with that pass.
// RUN: %check %s --checks host-call --targets all --prefix EXPECT,HOPPER
// RUN: %check %s --checks host-call --targets all --prefix EXPECT,HOPPER --sdk builtin
// RUN: %check %s --checks host-call --targets all --prefix EXPECT,HOPPER -- -gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90
// RUN: %check %s --checks host-call --targets all -- -arch=sm_80
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

int on_host();

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
#define HAS_CLUSTERS
#endif

__global__ void branches(int* v) {
#ifdef HAS_CLUSTERS
  v[0] = on_host(); // HOPPER: error host-call [nvcc,clang]
#endif
#ifdef __NVCC__
  v[1] = on_host(); // EXPECT: error host-call [nvcc]
#elif defined(__CUDA__)
  v[2] = on_host(); // EXPECT: error host-call [clang]
#else
  v[3] = on_host(); // EXPECT: error host-call [hipcc]
#endif
#if 0
  v[4] = on_host();
#endif
}
