// A library template reaches project code without a project type among its arguments, by
// argument-dependent lookup.
// RUN: %check %s --checks host-call --targets nvcc --only kernel.cu -- -isystem third_party
// RUN: %check %s --checks device-call --targets hipcc --only host.hip --prefix HOST -- -isystem third_party

//--- third_party/library.h
template <class T> __global__ void add_kernel(T *v) { *v = *v + *v; }
template <class T> void launch_add(T *v) { add_kernel<<<1, 1>>>(v); }
template <class T> void add(T *v) { launch_add(v); }
template <class T> bool is_less(T a, T b) { return a < b; }
//--- kernel.cu
#include <library.h>
inline float3 operator+(float3 a, float3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; } // EXPECT: error host-call
void run(float3 *v) { add(v); }
//--- host.hip
#include <hip/hip_runtime.h>
#include <library.h>
__device__ inline bool operator<(dim3 a, dim3 b) { return a.x < b.x; } // HOST: error device-call
bool compare(dim3 a, dim3 b) { return is_less(a, b); }
