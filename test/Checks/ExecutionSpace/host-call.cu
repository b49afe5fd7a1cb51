// RUN: %check %s --checks host-call --targets nvcc,hipcc,clang --rejected-by hipcc,nvcc --fix \
// RUN:   -- -std=c++17 --extended-lambda
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

// FIXED: __host__ __device__ int direct(int x)
int direct(int x) { return x + 1; } // EXPECT: note 'direct' is declared here
// FIXED: __host__ __device__ int deep(int x)
int deep(int x) { return x; }
template <class T> __host__ __device__ T middle(T x) {
  return deep(x); // EXPECT: error host-call [nvcc,hipcc,clang] kernel 'calls' reaches it
}
int inMacro(int x) { return x; }
#define CALL(x) inMacro(x)
int defaulted() { return 1; }
__device__ int take(int x =
                        defaulted() + // EXPECT: error host-call 'defaulted'
                        0) { return x; }
int pointedTo(int x) { return x; }
int inLambda(int x) { return x; }
// FIXED: __host__ __device__ constexpr int folded(int x)
constexpr int folded(int x) { return x; }

__global__ void calls(int *v) {
  v[0] = direct(v[0]); // EXPECT: error host-call [nvcc,hipcc,clang] 'direct' is host-only
  v[1] = middle(v[1]);
  v[2] = CALL(v[2]); // EXPECT: error host-call 'inMacro'
  v[3] = take();
  int (*pointer)(int) = pointedTo; v[4] = pointer(v[4]); // EXPECT: error host-call 'pointedTo'
  [=] { v[5] = inLambda(v[5]); }(); // EXPECT: error host-call 'inLambda'
  v[6] = folded(v[6]);              // EXPECT: error host-call [nvcc] 'folded'
}

struct Built {
  int n;
  // FIXED: __host__ __device__ Built(int x)
  Built(int x) : n(x) {}
};
struct Guard {
  int *p;
  // FIXED: __host__ __device__ ~Guard()
  ~Guard() { *p = 0; }
};
struct Number {
  int n;
  operator int() const { return n; }
  int operator*(Number other) const { return n * other.n; }
};
struct Span {
  int *p;
  int *begin() const { return p; }
  __device__ int *end() const { return p + 2; }
};
int initial() { return 3; }
struct Filled {
  int n = initial(); // EXPECT: error host-call [nvcc,hipcc,clang] 'initial'
  int zero = 0;
};

__global__ void implied(int *v) {
  // The host-device copy constructor is not a viable alternative to the host constructor.
  Built built(v[0]); // EXPECT: error host-call [nvcc,hipcc,clang] 'Built::Built'
  Guard guard{v};    // EXPECT: error host-call 'Guard::~Guard'
  Number number{v[0]};
  v[1] = number;          // EXPECT: error host-call 'Number::operator int'
  v[2] = number * number; // EXPECT: error host-call 'Number::operator*'
  for (int x : Span{v}) v[3] += x; // EXPECT: error host-call 'Span::begin'
  Filled filled;
  v[4] = filled.zero;
}

struct Twice {
  int operator()(int x) const { return 2 * x; }
};
template <class F> __global__ void apply(F f, int *v) {
  v[0] = f(v[0]); // EXPECT: error host-call 'Twice::operator()'
}
void launch(int *v) { apply<<<1, 1>>>(Twice(), v); }

// A vendor-specific guard is extended to both vendors.
void report(int);
__host__ __device__ int guarded(int x) {
// FIXED: #if !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)
#ifndef __CUDA_ARCH__
  report(x); // EXPECT: error host-call [hipcc] 'report'
#endif
  return x;
}

// A branch that is unreachable for the template arguments is discarded.
template <bool loud> __host__ __device__ int maybe(int x) {
  // FIXED: if constexpr (loud)
  if (loud)
    report(x); // EXPECT: error host-call 'report'
  return x;
}
__global__ void quiet(int *v) { v[0] = maybe<false>(guarded(v[0])); }
