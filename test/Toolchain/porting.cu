// Code that both vendors' compilers accept has no findings when checked for the other vendor.
// RUN: %check %s --targets all -- -std=c++17

//--- from-hip.hip
#include <hip/hip_bfloat16.h>
#include <hip/hip_runtime.h>
template <class T> __global__ void first(T* v) { *v = __shfl(*v, 0); }
void run(float* v) { first<<<1, 1, 0, hipStreamDefault>>>(v); }
hip_bfloat16 cut(float v) { return hip_bfloat16::round_to_bfloat16(v, hip_bfloat16::truncate); }

//--- from-cuda.cu
#include <cuda.h>
#include <cuda_runtime.h>
__global__ void sample(float* v, CUtexObject image) { *v = tex2D<float>(image, 0.5f, 0.5f); }
#include <thrust/pair.h>
#include <thrust/tuple.h>
__global__ void split(float* v) { thrust::tie(v[0], v[1]) = thrust::make_pair(v[2], v[3]); }
#ifdef __HIP_DEVICE_COMPILE__
#define ON_AMD 1
#endif
__global__ void which(int* out) {
  out[2] = 0;
#if defined(__CUDA_ARCH__)
  out[0] = __CUDA_ARCH__;
#endif
#if defined(ON_AMD)
  out[1] = ON_AMD;
#endif
}

//--- host.cpp
#include <hip/hip_runtime_api.h>
int devices() { int count = 0; return hipGetDeviceCount(&count) ? 0 : count; }
