// RUN: %check %s --checks device-recursion --targets all --accepted-by hipcc
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

#define LIB_STRONG_INLINE inline
__device__ __forceinline__ int odd(int n);
__device__ __forceinline__ int even(int n) { return n ? odd(n - 1) : 1; } // EXPECT: warning device-recursion 'odd'
__device__ __forceinline__ int odd(int n) { return n ? even(n - 1) : 0; } // EXPECT: warning device-recursion 'even'
__device__ LIB_STRONG_INLINE int depth(int n) { return n ? 1 + depth(n / 2) : 0; } // EXPECT: warning device-recursion

__device__ inline int plain(int n) { return n ? n * plain(n - 1) : 1; }
__device__ int outer(int n);
__device__ __forceinline__ int inner(int n) { return outer(n - 1); }
__device__ int outer(int n) { return n ? inner(n) : 0; }
template <int N> __device__ __forceinline__ int unrolled() {
  if constexpr (N == 0) return 0;
  else return 1 + unrolled<N - 1>();
}
__global__ void kernel(int* x) { *x = even(*x) + depth(*x) + plain(*x) + outer(*x) + unrolled<3>(); }
