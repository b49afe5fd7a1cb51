// Each variable that a kernel reaches is counted once.
// RUN: %check %s --checks shared-size --targets nvcc --rejected-by nvcc
#define REVERSE(tile) tile[threadIdx.x] = *x; __syncthreads(); *x = tile[(int)x[1]]

__shared__ float common[6000];
template <int N> __device__ void stage(float* x) {
  __shared__ float tile[N];
  REVERSE(tile);
  REVERSE(common);
}
__global__ void callees(float* x) { // EXPECT: error shared-size [nvcc] 'callees' declares 52000 bytes
  stage<3000>(x);
  stage<4000>(x);
}
__global__ void same_callee(float* x) {
  stage<4000>(x);
  stage<4000>(x + 2);
  if (false)
    stage<3000>(x);
}
