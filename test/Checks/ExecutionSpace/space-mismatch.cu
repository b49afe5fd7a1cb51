// RUN: %check %s --checks space-mismatch --targets all --only faults.cu \
// RUN:   --rejected-by nvcc --accepted-by hipcc
// RUN: %check %s --checks space-mismatch --targets all --only fixable.cu \
// RUN:   --prefix FIXABLE --unsafe-fixes

//--- faults.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

struct Law {
  __host__ __device__ virtual float rate() const { return 0; }
  __host__ __device__ virtual float gain() const { return 0; }
  __host__ __device__ virtual ~Law() {}
};
struct Silent : Law {
  float rate() const { return 1; } // EXPECT: error space-mismatch [nvcc,hipcc,clang] overrides
  __host__ __device__ float gain() const override { return 1; }
  float gain(int) const { return 1; }
  ~Silent() {} // EXPECT: error space-mismatch [nvcc]
};
struct Implicit : Law {};

__host__ __device__ int alike(int);
__host__ __device__ int alike(int x) { return x; }

//--- fixable.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

#define BOTH_SIDES __host__ __device__
template <class T> struct Pair {
  T a, b;
  T norm() const;
  __device__ T first() const;
};
// FIXED: BOTH_SIDES T norm() const;
template <class T> BOTH_SIDES T Pair<T>::norm() const { return a * a + b * b; } // FIXABLE: error space-mismatch [hipcc,clang]
template <class T> T Pair<T>::first() const { return a; } // FIXABLE: error space-mismatch [hipcc,clang]
// FIXED: template <class T> __device__ T Pair<T>::first() const

__device__ int twice(int x);
int twice(int x) { return 2 * x; } // FIXABLE: error space-mismatch
// FIXED: __device__ int twice(int x) {

void clear(int* x);
// FIXED: __global__ void clear(int* x);
__global__ void clear(int* x) { *x = 0; } // FIXABLE: error space-mismatch [nvcc,hipcc,clang]

template <class T> __device__ T zero() { return 0; }
template <> float zero<float>() { return 0.0f; } // FIXABLE: error space-mismatch [hipcc,clang] the template
// FIXED: template <> __device__ float zero<float>()

struct Law { BOTH_SIDES virtual float rate() const { return 0; } };
struct Linear : Law {
  float rate() const override { return 1; } // FIXABLE: error space-mismatch [nvcc,hipcc,clang]
  // FIXED: BOTH_SIDES float rate() const override
};
__global__ void kernel(int* x) { *x = twice(*x); }
