// RUN: %check %s --checks ambiguous-overload --targets all --rejected-by hipcc,nvcc --unsafe-fixes
// RUN: %check %s --checks ambiguous-overload --targets all --sdk builtin --fix --fixed-prefix SAFE --compile-with none
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#include <hip/hip_fp16.h>
#else
#include <cuda_fp16.h>
#endif
#include <cmath>
#include <cstddef>
#include <cstdlib>

__global__ void mixed(float *f, long *l, std::size_t *s, int i, unsigned u, double d) {
  f[0] = max(f[0], 0); // EXPECT: error ambiguous-overload [nvcc,clang] 'float' and 'int'
  // FIXED: f[0] = max(f[0], 0.0f);
  // SAFE: f[0] = max(f[0], 0.0f);
  l[0] = min(i, l[0]); // EXPECT: error ambiguous-overload [nvcc,clang]
  // FIXED: min(static_cast<long>(i), l[0])
  s[0] = min(u, s[0]); // EXPECT: error ambiguous-overload [nvcc,clang]
  // FIXED: min(static_cast<std::size_t>(u), s[0])
  // SAFE: min(static_cast<std::size_t>(u), s[0])
  s[1] = min(i, s[1]); // EXPECT: error ambiguous-overload [nvcc,clang]
  // FIXED: min(static_cast<std::size_t>(i), s[1])
  // SAFE: min(i, s[1])
  f[1] = min(i, l[1]) / 2; // EXPECT: error ambiguous-overload [nvcc,clang]
  // SAFE: min(i, l[1]) / 2
  f[2] = rsqrt(i); // EXPECT: error ambiguous-overload [nvcc,clang]
  // FIXED: rsqrt(static_cast<double>(i))
  f[3] = min(i, u) + min(f[3], d) + max(short(i), i) + pow(f[3], d) + min(l[2], l[3]);
}

__global__ void halves(__half *h, float *f) {
  f[0] = h[0] * f[0]; // EXPECT: error ambiguous-overload [nvcc,hipcc,clang] operator '*'
  // FIXED: static_cast<float>(h[0]) * f[0]
  h[1] = h[1] + 1; // EXPECT: error ambiguous-overload [nvcc,hipcc,clang]
  f[1] = h[2] < 0.5; // EXPECT: error ambiguous-overload [nvcc,hipcc,clang]
  f[2] += h[3]; // EXPECT: error ambiguous-overload [nvcc,hipcc,clang]
  // FIXED: f[2] += static_cast<float>(h[3]);
  f[3] = f[3] > 0 ? h[4] : f[4]; // EXPECT: error ambiguous-overload [nvcc,hipcc,clang]
  f[4] = std::abs(h[5]); // EXPECT: error ambiguous-overload [nvcc,hipcc,clang]
  f[5] = sqrt(h[6]); // EXPECT: error ambiguous-overload [nvcc,hipcc]
  // FIXED: sqrt(static_cast<float>(h[6]))
  h[7] = max(h[7], h[8]); // EXPECT: error ambiguous-overload [nvcc,clang]
  h[9] = h[9] * h[9];
  f[6] = __half2float(h[9]) * f[6] + sqrtf(h[9]);
}

struct Tiny {
  float value;
  __host__ __device__ operator float() const { return value; }
  __host__ __device__ operator double() const { return value; }
};
namespace num {
__device__ Tiny fma(Tiny a, Tiny b, Tiny c) { return {a.value * b.value + c.value}; }
__global__ void accumulate(Tiny *v) {
  v[2] = fma(v[0], v[1], v[2]); // EXPECT: error ambiguous-overload [hipcc] also finds HIP's template
  // FIXED: num::fma(v[0]
}
}

// A call that depends on no template argument is fixed in the template definition.
template <class T> __global__ void clamp(T *out, float v) {
  *out = max(v, 1); // EXPECT: error ambiguous-overload [nvcc,clang]
  // FIXED: max(v, 1.0f)
}
template __global__ void clamp(int *, float);
