// With no SDK, a CUDA file is checked for every compiler, including calls through library kernels.
// RUN: %check %s --sdk builtin --targets nvcc,hipcc,clang -- -std=c++17 --extended-lambda
#include <cooperative_groups.h>
#include <cub/cub.cuh>
#include <cublas_v2.h>
#include <cuda_fp16.h>
#include <curand_kernel.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

float host(float x);
struct OnDevice {
  __host__ __device__ float operator()(float x) const {
    return host(x); // EXPECT: error host-call [nvcc,hipcc,clang] 'host'
  }
};
struct OnHost {
  __host__ __device__ bool operator()(float a, float b) const { return host(a) < b; }
};
struct InBlock {
  __host__ __device__ float operator()(float a, float b) const {
    return host(a) + b; // EXPECT: error host-call 'host'
  }
};

__global__ void kernel(half *h, float *f, curandState *state, cudaTextureObject_t image) {
  auto tile = cooperative_groups::tiled_partition<16>(cooperative_groups::this_thread_block());
  using Reduce = cub::BlockReduce<float, 64>;
  __shared__ Reduce::TempStorage storage;
  float x = curand_uniform(state) + tex2D<float>(image, 0, 0) + __half2float(h[0] * h[1]);
  atomicAdd(f, tile.shfl_down(Reduce(storage).Reduce(x, InBlock()), 1));
  f[1] = __shfl_sync(~0u, x, 0); // EXPECT: error vendor-intrinsic [hipcc]
}

void run(thrust::device_vector<float> &values, cublasHandle_t blas, cudaStream_t stream) {
  thrust::transform(values.begin(), values.end(), values.begin(), OnDevice());
  thrust::host_vector<float> copy = values;
  thrust::sort(copy.begin(), copy.end(), OnHost());
  float *raw = thrust::raw_pointer_cast(values.data());
  cublasSscal(blas, 1, raw, raw, 1);
  kernel<<<1, 64, 0, stream>>>(nullptr, raw, nullptr, 0);
}
