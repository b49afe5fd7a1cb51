// Calls without a rewrite, by standard and flag. std-call-fixes.test covers the rewrites.
// RUN: %check %s --checks std-call --targets nvcc,hipcc,clang --rejected-by hipcc,nvcc \
// RUN:   --prefix EXPECT,PLAIN,OLD -- -std=c++14
// RUN: %check %s --checks std-call --targets nvcc,hipcc,clang --sdk builtin \
// RUN:   --prefix EXPECT,PLAIN,OLD -- -std=c++14
// RUN: %check %s --checks std-call --targets nvcc,hipcc,clang --prefix EXPECT \
// RUN:   -- -std=c++17 --expt-relaxed-constexpr
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
#include <array>
#include <cmath>
#include <complex>
#include <cstdio>
#include <cstring>
#include <vector>

__global__ void kernel(float *f, int *n, std::vector<int> *list, std::array<int, 4> table,
                       std::complex<float> *z) {
  n[0] = list->size();             // EXPECT: error std-call [nvcc,hipcc,clang] 'std::vector::size'
  n[1] = std::strlen((char *)f);   // EXPECT: error std-call [nvcc,hipcc,clang] 'std::strlen'
  std::printf("%d", n[2]);         // EXPECT: error std-call [hipcc] 'std::printf'
  n[3] = table.size();             // PLAIN: error std-call [nvcc] 'std::array::size'
  n[4] = table.at(n[4]);           // EXPECT: error std-call 'std::array::at'
  n[5] = std::isnormal(f[0]);      // EXPECT: error std-call [nvcc] 'std::isnormal'
  f[1] = sqrt(n[6]);               // PLAIN: error std-call [nvcc] 'std::sqrt'
  z[0] = z[1] * z[2];              // EXPECT: error std-call [nvcc] 'std::operator*'
  n[7] = table[n[7]];              // OLD: error std-call [nvcc] 'std::array::operator[]'
}

// nvcc requires its flag even for functions that are not emitted.
inline __device__ double unused(int n) {
  return std::fmod(n, 2.0); // PLAIN: error std-call [nvcc] 'std::fmod'
}

// A const overload is not an alternative for a caller that may also run on the host.
__host__ __device__ int first(std::array<int, 4> &table) {
  return table[0]; // OLD: error std-call 'std::array::operator[]'
}
