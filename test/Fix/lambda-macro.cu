// A macro that begins a lambda is not an annotation.
// RUN: %check %s --checks host-call --targets nvcc,hipcc --fix -- --extended-lambda
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
#define LIB_LAMBDA [=] __host__ __device__
#define LIB_IMPL_FUNCTION __host__ __device__
#define LIB_FUNCTION LIB_IMPL_FUNCTION
struct Job { void operator()(int) const {} };
// FIXED: struct Job { LIB_FUNCTION void operator()
template <class F> __global__ void each(F f) { f(0); } // EXPECT: error host-call
void run() { each<<<1, 1>>>(Job()); }
