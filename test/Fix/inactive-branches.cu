// No safe fix deletes a directive or a comment, or relies on text that was not parsed.
// RUN: %check %s --checks std-call,host-call --targets nvcc --only unsafe.cu --unchanged
// RUN: %check %s --checks std-call,host-call --targets nvcc --only safe.cu --prefix SAFE --fix --compile-with nvcc

//--- unsafe.cu
#include <algorithm>
#include <cstdio>
__global__ void directive(float *v) {
  *v = std::max(*v, // EXPECT: error std-call
#ifdef STRICT_FLOOR
                1.0f
#else
                0.0f
#endif
  );
}
__global__ void comment(float *v) { *v = std::max(*v, /* floor */ 0.0f); } // EXPECT: error std-call

inline int redefined(int x);
#ifdef TRIPLE
inline int redefined(int x) { return 3 * x; }
#else
inline int redefined(int x) { return 2 * x; }
#endif
int logged(int x) {
#ifdef LOG
  std::fputs("call", stderr);
#endif
  return x;
}
__global__ void calls(int *v) {
  v[0] = redefined(v[0]); // EXPECT: error host-call
  v[1] = logged(v[1]); // EXPECT: error host-call
}

//--- safe.cu
#include <algorithm>
#ifndef FLOOR
#define FLOOR 0.5f
#endif
#ifdef TRIPLE
inline int alternative(int x) { return 3 * x; }
#else
inline int alternative(int x) { return 2 * x; }
// FIXED: __host__ __device__ inline int alternative(int x) { return 2
#endif
__global__ void kernel(float *v, int *n) {
  *v = std::max(*v, FLOOR); // SAFE: error std-call
  // FIXED: *v = *v < (FLOOR) ? (FLOOR) : *v;
  *n = std::max(*n, /* floor */ 0); // SAFE: error std-call
  // FIXED: *n = ::max(*n, /* floor */ 0);
  *n = alternative(*n); // SAFE: error host-call
}
