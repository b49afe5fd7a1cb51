// RUN: %check %s --checks warp-size --targets all --rejected-by nvcc --accepted-by hipcc
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

template <int Width> struct Tile { float cell[Width]; };
constexpr int lanes = warpSize; // EXPECT: error warp-size [nvcc] not a compile-time constant
__global__ void constants() {
  __shared__ float row[warpSize]; // EXPECT: error warp-size [nvcc]
  Tile<warpSize / 2> tile; // EXPECT: error warp-size [nvcc]
  const int width = warpSize;
  __shared__ float column[width]; // EXPECT: error warp-size [nvcc]
}

__device__ float from_above(float x, int by) {
#if defined(__HIP__)
  return __shfl_down(x, by);
#else
  return __shfl_down_sync(0xffffffffu, x, by);
#endif
}
__device__ float sum_all(float x) {
  for (int by = warpSize / 2; by > 0; by /= 2) x += from_above(x, by);
  return x;
}
__device__ float sum_32(float x) {
  for (int by = 16; by > 0; by >>= 1) x += from_above(x, by); // EXPECT: warning warp-size [hipcc] spans 32 lanes
  return x;
}
__global__ void leader_32(float* x) {
  int thread = threadIdx.x;
  float sum = sum_all(x[thread]);
  if ((thread & 31) == 0) *x = sum; // EXPECT: warning warp-size [hipcc] assumes 32 lanes
}
__global__ void leader_all(float* x) {
  float sum = sum_32(x[threadIdx.x]);
  if (threadIdx.x % warpSize == 0) *x = sum;
}
#if defined(__HIP__)
__global__ void votes(int* x) { *x = __popc(__ballot(*x)); } // EXPECT: warning warp-size [hipcc] truncated to 32 bits
__global__ void wide_votes(int* x) { *x = __popcll(__ballot(*x)); }
#endif

__global__ void consistent(float* x) {
  float sum = x[threadIdx.x];
  for (int by = 16; by > 0; by /= 2) sum += from_above(sum, by);
  if (threadIdx.x % 32 == 0) x[threadIdx.x / 32] = sum;
}
__global__ void aware(int* x) { *x = warpSize == 32 ? threadIdx.x % 32 : threadIdx.x % warpSize; }
__global__ void bits(unsigned* words, int bit) { words[bit / 32] = warpSize; }
