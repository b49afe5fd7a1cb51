// RUN: %check %s --checks bf16-architecture --targets nvcc -- -arch=sm_75
// RUN: %check %s --checks bf16-architecture --targets nvcc --prefix AMPERE -- -arch=sm_80
#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <class Pair> __device__ float high(Pair x) {
  return __bfloat162float(__high2bfloat16(x)); // EXPECT: warning bf16-architecture '__high2bfloat16'
}
__global__ void faults(__nv_bfloat162* x, float* y) {
  x[0] = __hadd2(x[1], x[2]); // EXPECT: warning bf16-architecture '__hadd2'
  y[0] = high(x[0]);
}
__global__ void clean(__nv_bfloat162* x, __half2* h, float* y) {
  x[0] = __floats2bfloat162_rn(__low2float(x[1]), y[0]);
  h[0] = __hadd2(h[1], h[2]);
#if __CUDA_ARCH__ >= 800
  x[1] = __hadd2(x[1], x[2]);
#endif
#if CUDART_VERSION >= 12020
  x[2] = __hadd2(x[1], x[2]);
#endif
}
