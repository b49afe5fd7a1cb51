// Cases where the compilers disagree. Each was a mismatch in tools/scripts/differential.py.
// RUN: %check %s --checks host-call,device-call,space-overload,extended-lambda,overload-drift \
// RUN:   --targets nvcc,hipcc,clang -- -std=c++17 --extended-lambda
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

int host(int x) { return x; }
constexpr int constant(int x) { return x; }
struct Range {
  int get() const;
};
struct Part {
  Part() : n(1) {}
  int n;
};
struct Whole {
  Part part;
};

// These functions are never emitted. Clang fails only in overload resolution, and nvcc only without
// --expt-relaxed-constexpr.
inline __device__ int unused(Range range) {
  int n = host(1);    // EXPECT: error host-call 'host'
  n += range.get();   // EXPECT: warning host-call 'Range::get'
  Whole whole;        // EXPECT: error host-call 'Part::Part'
  return constant(n); // EXPECT: error host-call [nvcc] 'constant'
}

// Clang's host pass also parses device code.
template <class T> __global__ void hostPass(T *v) {
#if !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)
  v[0] = host(v[0]); // EXPECT: error host-call [hipcc,clang] 'host'
#endif
}
void launch(int *v) { hostPass<<<1, 1>>>(v); }

// nvcc folds a constant default argument, and a lambda is not its own overload.
__device__ int take(int x = constant(1)) { return x; }
__global__ void accepted(int *v) {
  [=] { v[0] = take(); }();
}

// Clang drops these calls from its AST.
__device__ int device(int x) { return x; }
__host__ __device__ int emitted(int x, float y) {
  x = device(x); // EXPECT: error device-call [nvcc,hipcc,clang] 'device'
  x = max(x, 1); // EXPECT: error overload-drift [clang] no global 'max'
  return pow(y, x);
}

template <class T> __host__ __device__ int limit(T) {
  return min(1, 2); // EXPECT: error overload-drift [clang] no global 'min'
}
int limited() { return limit(0); }

template <class F> __global__ void apply(F f) { f(); }
void discards(int *v) {
  apply<<<1, 1>>>([=] __device__ {
    if constexpr (sizeof(*v) == 1)
      v[0] = 1; // EXPECT: error extended-lambda [nvcc] for the first time
  });
}
