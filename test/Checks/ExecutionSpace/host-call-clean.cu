// Valid code that resembles host-call and std-call errors. Every compiler accepts it.
// RUN: %check %s --checks host-call,std-call --targets nvcc,hipcc,clang --accepted-by hipcc,nvcc \
// RUN:   -- -std=c++17
// RUN: %check %s --checks host-call,std-call --targets nvcc,hipcc,clang --sdk builtin -- -std=c++17
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
#include <algorithm>
#include <cmath>
#include <cstring>
#include <initializer_list>
#include <limits>
#include <utility>

int host(int x);
struct Pair {
  int a, b;
  Pair() = default;
};
constexpr float largest = std::numeric_limits<float>::max();

template <bool onHost> __host__ __device__ int discards(int x) {
  if constexpr (onHost)
    return host(x);
  return x;
}
__host__ __device__ int guarded(int x) {
#if !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)
  x = host(x);
#endif
  return x + sizeof(host(x));
}

__global__ void fine(int *v, float *f, Pair *pairs) {
  v[0] = discards<false>(guarded(v[0]));
  Pair copy = std::move(pairs[0]);
  pairs[1] = copy;
  f[0] = std::sqrt(f[0]) + std::pow(f[1], 2) + std::abs(v[1]) + std::isnan(f[2]) + largest;
  for (int x : {1, 2})
    v[2] = min(v[2], x);
  std::memcpy(f, v, 4);
  v[3] = *new int(1);
}

void launch(int *v, float *f, Pair *pairs) { fine<<<std::max(1, host(2)), 1>>>(v, f, pairs); }
