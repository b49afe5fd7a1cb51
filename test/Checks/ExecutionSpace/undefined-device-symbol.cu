// RUN: %check %s --checks undefined-device-symbol --targets all --rejected-by hipcc,nvcc
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

__device__ float missing(float x);
static __device__ float internal(float x);
template <class T> __device__ T pattern(T x);
extern __device__ float gain;
__global__ void kernel(float* x) {
  x[0] = missing(x[0]); // EXPECT: warning undefined-device-symbol [nvcc,hipcc,clang] 'missing'
  x[1] = pattern(x[1]); // EXPECT: warning undefined-device-symbol
  x[2] = gain; // EXPECT: warning undefined-device-symbol 'gain'
  x[3] = internal(x[3]); // EXPECT: error undefined-device-symbol
  // RELOCATABLE-1: error undefined-device-symbol
}
// RUN: %check %s --checks undefined-device-symbol --targets all --prefix RELOCATABLE -- -rdc=true

__device__ float later(float x);
__device__ float never_called(float x);
__device__ void unsupported_size();
template <int N> __global__ void fine(float* x) {
  extern __shared__ float tile[];
  if (N > 4) unsupported_size();
  *x = later(tile[0]) + sizeof(never_called(0)) + sqrtf(*x);
}
__device__ float later(float x) { return x; }
void run(float* x) { fine<2><<<1, 1>>>(x); }
