// RUN: %check %s --checks latent-host-call --targets nvcc,hipcc,clang --fix \
// RUN:   --compile-with hipcc -- -std=c++17
// The check is opt-in.
// RUN: %check %s --prefix NONE --targets nvcc,hipcc,clang -- -std=c++17
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
#include <algorithm>

// FIXED: __host__ __device__ inline int next(int n)
inline int next(int n) { return n + 1; }
__host__ __device__ inline int stamp(int n) {
  return next(n); // EXPECT: warning latent-host-call 'next' is host-only
}
__host__ __device__ inline float relu(float x) {
  // FIXED: return x < 0.0f ? 0.0f : x;
  return std::max(x, 0.0f); // EXPECT: warning latent-host-call [nvcc] 'std::max'
}

// Another argument could have a device operator.
template <class F> __host__ __device__ int apply(F f) { return f(); }
struct OnHost {
  int operator()() const { return 1; }
};
int use() { return stamp(apply(OnHost())); }
