// nvcc checks the calls in a template immediately if it needs the deduced return type.
// RUN: %check %s --checks device-call --targets all --only faults.cu --rejected-by nvcc --accepted-by hipcc
// RUN: %check %s --checks device-call --targets all --only clean.cu --prefix NONE --accepted-by nvcc,hipcc

//--- faults.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
struct One { __device__ int operator()() const { return 1; } };
template <class F> __host__ __device__ auto call(F f) { return f(); } // EXPECT: error device-call [nvcc]
template <class F> __host__ __device__ auto apply(F f) { return f(); } // EXPECT: error device-call [nvcc]
__global__ void store(int* v) { *v = call(One()) + apply([] { return 1; }); }

//--- clean.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
struct One { __device__ int operator()() const { return 1; } };
template <class F> __host__ __device__ auto late(F f) { return f(); }
template <class F> __host__ __device__ auto written(F f) -> decltype(f()) { return f(); }
template <class F> __global__ void generic(F f) { late(f); }
__global__ void store(int* v) { *v = written(One()); }
void run() { generic<<<1, 1>>>(One()); }
