// RUN: %check %s --checks ambiguous-overload --targets all --rejected-by hipcc,nvcc --unchanged
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
#include <cmath>
#include <cstdlib>

__host__ __device__ unsigned gap(unsigned a, unsigned b) {
  return std::abs(a - b); // EXPECT: error ambiguous-overload [nvcc,hipcc,clang] 'abs'
}

__host__ __device__ inline float2 &operator*=(float2 &a, const float2 &b) { // EXPECT: note candidate declared here
  a = make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
  return a;
}
__global__ void rotate(float2 *z, float2 w) {
  *z *= w; // EXPECT: error ambiguous-overload [hipcc]
}

// The source text is shared with an instantiation in which the call is valid.
template <class T> __global__ void rectify(T *v) {
  *v = max(*v, 0); // EXPECT: error ambiguous-overload [nvcc,clang]
}
#define RECTIFY(x) max(x, 0)
__global__ void byMacro(float *f, int *i) {
  *f = RECTIFY(*f); // EXPECT: error ambiguous-overload [nvcc,clang]
  *i = RECTIFY(*i);
}
void run(float *f, int *i) {
  rectify<<<1, 1>>>(f);
  rectify<<<1, 1>>>(i);
}

// EXPECT+1: error ambiguous-overload [nvcc,hipcc,clang] conflicts with
__device__ double atomicAdd(double *address, double value) { return *address += value; }
