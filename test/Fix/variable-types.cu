// A rewrite is safe only if it is valid for every template argument and every definition of a type.
// RUN: %check %s --checks std-call --targets nvcc --unchanged
// RUN: %check %s --checks std-call --targets nvcc --unsafe-fixes --compile-with nvcc
#include <algorithm>
#include <cmath>
#include <functional>

#ifdef WIDE
typedef long double Number;
#else
typedef int Number;
#endif

template <class T> __device__ T root(T x) { return std::sqrt(x); } // EXPECT: error std-call
// FIXED: std::sqrt(static_cast<double>(x))
template <class T> __device__ T clip(int x, T limit) {
  return std::min<T>(x, limit); // EXPECT: error std-call
}
template <class T> __device__ auto add(T a, T b) {
  return std::plus<T>()(a, b); // EXPECT: error std-call
}
template <class T> __device__ void order(T &a, T &b) { std::swap(a, b); } // EXPECT: error std-call
template <class T> __device__ T larger(T a, T b) {
  using std::max;
  return max(a, b); // EXPECT: error std-call
}
template <class V> __device__ float first(V v) { return std::max(v[0], 0.f); } // EXPECT: error std-call
__device__ double rootOfNumber(Number x) { return std::sqrt(x); } // EXPECT: error std-call

__global__ void kernel(int *v, short *s, float *f) {
  v[0] = root(v[0]) + clip(v[0], v[1]) + add(v[0], v[1]) + larger(s[0], s[1]) + first(f);
  order(v[0], v[1]);
}
