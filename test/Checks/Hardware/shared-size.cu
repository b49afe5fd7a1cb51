// RUN: %check %s --checks shared-size --targets nvcc,hipcc --rejected-by nvcc --accepted-by hipcc
// RUN: %check %s --checks shared-size --targets nvcc,hipcc --prefix EXPECT,HUGE \
// RUN:   --rejected-by hipcc -- -DHUGE_TILE
// RUN: %check %s --checks shared-size --targets nvcc --prefix NONE -- -arch=sm_90a
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

#define REVERSE(tile) tile[threadIdx.x] = *x; __syncthreads(); *x = tile[(int)x[1]]

__global__ void fits(float* x) {
  __shared__ float tile[12288];
  __shared__ float unused[9000];
  extern __shared__ float rest[];
  REVERSE(tile) + rest[0];
}
template <int N> __global__ void two(float* x) { // EXPECT: error shared-size [nvcc] 'two<7000>' declares 56000 bytes
  __shared__ float first[N], second[N];
  REVERSE(first);
  REVERSE(second);
}
template <bool On> __global__ void optional(float* x) { // EXPECT: warning shared-size
  __shared__ float tile[13000];
  if (On) { REVERSE(tile); }
}
template <bool Big> __global__ void chosen(float* x) { // EXPECT: warning shared-size
  __shared__ float big[13000], small[100];
  REVERSE((Big ? big : small));
}
void run(float* x) {
  chosen<false><<<1, 1>>>(x);
  two<100><<<1, 1>>>(x);
  two<7000><<<1, 1>>>(x);
  optional<false><<<1, 1>>>(x);
}
#ifdef HUGE_TILE
__global__ void huge(float* x) { // HUGE: error shared-size [nvcc,hipcc]
  __shared__ float tile[17000];
  REVERSE(tile);
}
#endif
