// A macro from an installed library is not used, even if it is defined in the caller.
// RUN: %check %s --checks host-call --targets nvcc --fix --compile-with nvcc
// REQUIRES: nvcc
#include <thrust/execution_policy.h>
#include <thrust/transform.h>
struct Twice { int operator()(int x) const { return 2 * x; } }; // EXPECT: error host-call
// FIXED: struct Twice { __host__ __device__ int operator()
void run(int *v) { thrust::transform(thrust::device, v, v + 4, v, Twice()); }
