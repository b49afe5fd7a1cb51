// Nested calls are fixed completely or not at all, and a long operand is not duplicated.
// RUN: %check %s --checks std-call --targets nvcc --fix --fixed-prefix SAFE --compile-with none
// RUN: %check %s --checks std-call --targets nvcc --unsafe-fixes
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
#include <algorithm>

__global__ void kernel(float *v, int *n, float scale, float offset) {
  // EXPECT+2: error std-call
  // EXPECT+1: error std-call
  n[0] = std::min(std::max(n[0], 0), 255);
  // SAFE: n[0] = ::min(::max(n[0], 0), 255);
  // EXPECT+2: error std-call
  // EXPECT+1: error std-call
  v[0] = std::min(std::max(v[0], 0.f), 255.f);
  // SAFE: v[0] = std::min(std::max(v[0], 0.f), 255.f);
  // FIXED: v[0] = fminf(fmaxf(v[0], 0.f), 255.f);
  v[1] = std::max(v[threadIdx.x] * scale + offset, 0.f); // EXPECT: error std-call
  // SAFE: v[1] = std::max(
  // FIXED: v[1] = fmaxf(v[threadIdx.x] * scale + offset, 0.f);
  int i = 0;
  n[1] = std::min(i, n[++i]); // EXPECT: error std-call
  // SAFE: n[1] = std::min(i, n[++i]);
}
