// The result of a constexpr call is cached by its arguments, and the call stays in the AST.
// RUN: %exits 1 gpulint %s --targets nvcc --no-cache -v 2> %t | FileCheck %s --implicit-check-not error:
// RUN: grep 'optimization constexpr-cache: [1-9]' %t

constexpr __host__ __device__ int width(int type, bool wide) { return wide ? 8 * type : -type; }
constexpr __host__ __device__ int line(int number = __builtin_LINE()) { return number; }
constexpr int onHost(int type) { return type; }

template <int Type, bool Wide, int Expected> __global__ void kernel(int *out) {
  constexpr int half = width(Type, Wide) / 2;
  constexpr int whole = width(Type, Wide);
  static_assert(whole == Expected && half == Expected / 2);
  constexpr int first = line();
  constexpr int second = line();
  static_assert(second == first + 1);
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'onHost' is host-only
  constexpr int fromHost = onHost(Type) + 1;
  *out = fromHost;
}

template __global__ void kernel<2, true, 16>(int *);
template __global__ void kernel<2, false, -2>(int *);
template __global__ void kernel<4, true, 32>(int *);
