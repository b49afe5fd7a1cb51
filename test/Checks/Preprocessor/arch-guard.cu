// RUN: %check %s --checks arch-guard --targets all --accepted-by hipcc,nvcc --unchanged
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
__global__ void vanishes(double *total, const double *v) {
#if __CUDA_ARCH__ >= 600 // EXPECT: error arch-guard [hipcc] does nothing
  atomicAdd(total, v[threadIdx.x]);
#else
  (void)total;
#endif
}
__global__ void skips(float *v) {
  float twice = *v * 2;
#ifdef __CUDA_ARCH__ // EXPECT: warning arch-guard [hipcc] skips
  v[1] = twice;
#endif
}
__global__ void returns(float *v) {
#if __CUDA_ARCH__ < 700 // EXPECT: warning arch-guard [hipcc] returns here
  return;
#endif
  *v = 0;
}
void launch(float *v) {
#if __CUDA_ARCH__ >= 700 // EXPECT: warning arch-guard [nvcc,clang] never runs
  returns<<<1, 1>>>(v);
#endif
}

__device__ float load(const float *p) {
#if __CUDA_ARCH__ >= 350
  return __ldg(p);
#endif
  return *p;
}
__device__ void prefetch(const float *p) {
#if __CUDA_ARCH__ >= 800
  asm volatile("prefetch.global.L2 [%0];" ::"l"(p));
#endif
}
__global__ void fallback(float *v) {
#if __CUDA_ARCH__ >= 600
  atomicAdd(v, 1.f);
#else
  *v += 1.f;
#endif
#if __CUDA_ARCH__ >= 600 || defined(__HIP_DEVICE_COMPILE__)
  atomicAdd(v, 1.f);
#endif
}
