// RUN: %check %s --checks device-call --targets all --only faults.cu \
// RUN:   --rejected-by hipcc,nvcc -- --extended-lambda
// RUN: %check %s --checks device-call --targets all --only faults.cu --prefix EXPECT,LINK \
// RUN:   -- --extended-lambda -DLINK_ERROR
// RUN: %check %s --checks device-call --targets all --only fixable.cu \
// RUN:   --prefix FIXABLE --fix

//--- faults.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

template <class Body> __global__ void for_each(Body body) { body(threadIdx.x); }
__device__ int lane() { return threadIdx.x; }
__device__ int counter;
__constant__ float weights[4];
__host__ __device__ inline int ones(unsigned x) { return __popc(x); } // EXPECT: error device-call [nvcc,hipcc,clang]
__host__ __device__ inline int twos(unsigned x) { return __clz(x); } // EXPECT: error device-call [nvcc]
__global__ void use(const float* x, int* out) { *out = twos(*x); }
int host() {
  counter = 1; // EXPECT: error device-call [nvcc,hipcc,clang] writes __device__ variable
  use<<<1, 1>>>(weights, nullptr); // EXPECT: error device-call passes the address
  int index = 0;
#ifdef LINK_ERROR // nvcc fails only when it links.
  index += blockIdx.x; // LINK: error device-call 'blockIdx' exists only on the device
#endif
  index += sizeof(lane()); // EXPECT: error device-call [hipcc,clang]
  index += weights[1]; // EXPECT: error device-call reads __constant__ variable
  index += __expf(1); // EXPECT: error device-call [nvcc] '__expf'
  auto body = [] __device__(int i) { return i; };
  index += body(1); // EXPECT: error device-call [nvcc,hipcc,clang] 'lambda'
  return lane() + ones(index); // EXPECT: error device-call [nvcc,hipcc,clang] 'lane'
}

__managed__ int managed;
__device__ const int fixed = 4;
template <class T> void copy_to_symbol(const T& symbol, const void* from);
template <class F> __host__ __device__ int call(F f) { return f(); }
struct Lane { __device__ int operator()() const { return lane(); } };
__global__ void dependent(int* out) { *out = call(Lane()); }
__host__ __device__ float both(float x) {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  x = __expf(x);
#endif
  return sqrtf(x);
}
int fine(float* from) {
  copy_to_symbol(weights, from);
  for_each<<<1, 1>>>([] __device__(int) { counter = lane(); });
  return managed + fixed + sizeof(weights) + both(*from);
}

//--- fixable.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

__device__ float square(float x) { return x * x; }
__device__ float norm(float x, float y);
__device__ float norm(float x, float y) { return sqrtf(square(x) + square(y)); }
// FIXED: __host__ __device__ float square(
// FIXED: __host__ __device__ float norm(float x, float y);
// FIXED: __host__ __device__ float norm(float x, float y) {
float diagonal(float side) { return norm(side, side); } // FIXABLE: error device-call
