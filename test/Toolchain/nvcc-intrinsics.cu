// nvcc intrinsics that Clang's headers lack are parsed, and are errors only for Clang.
// REQUIRES: nvcc
// RUN: nvcc -arch=sm_100 --extended-lambda -std=c++20 -c %s -o /dev/null
// RUN: %check %s --targets nvcc --prefix NONE -- -arch=sm_100 --extended-lambda -std=c++20
// RUN: %check %s --targets clang -- -arch=sm_100 -std=c++20
#include <cooperative_groups.h>
#include <cuda_bf16.h>

consteval int square(int x) { return x * x; }
struct alignas(16) Wide { long low, high; };

__global__ void uses(float* f, float2* pair, int* n, Wide* wide) {
  *f = __tanhf(*f); // EXPECT: error nvcc-dialect '__tanhf'
  __stcs(f, 1.0f); // EXPECT: error nvcc-dialect '__stcs'
  *pair = __fadd2_rn(*pair, *pair); // EXPECT: error nvcc-dialect
  atomicAdd(pair, *pair);
  atomicExch(wide, *wide); // EXPECT: error nvcc-dialect
  *n = __nv_atomic_fetch_add(n, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE); // EXPECT: error nvcc-dialect
  atomicAdd(f, square(3));
  atomicExch(n, 1);
#ifdef __NVCC__
  cooperative_groups::this_cluster().sync();
#endif
}

#ifdef __NVCC__
void run() {
  auto body = [] __host__ __device__() {};
  static_assert(__nv_is_extended_host_device_lambda_closure_type(decltype(body)));
}
#endif
