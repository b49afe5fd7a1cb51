// RUN: %check %s --checks space-overload --targets all --rejected-by nvcc
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

struct Slot {
  int value;
  __host__ Slot() : value(-1) {} // EXPECT: note the __host__ overload
  __device__ Slot() {} // EXPECT: error space-overload [nvcc]
};
template <class T> __device__ T side(T) { return 1; }
template <class T> T side(T) { return 0; } // EXPECT: error space-overload [nvcc]
__host__ __device__ int both() { return 0; }
__device__ int both() { return 1; } // EXPECT: error space-overload [nvcc,hipcc,clang]

double soften(double x) { return x; }
__device__ float soften(float x) { return x; }

template <class T> __device__ T twice(T x) {
  auto add = [&x](T y) { return x + y; };
  return add(x);
}
