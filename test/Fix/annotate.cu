// Functions with missing annotations, in patterns that are common in libraries.
// RUN: %check %s --targets hipcc --only device.hip --prefix DEVICE --fix --fixed-prefix DEVICE-FIXED
// RUN: %check %s --targets nvcc,hipcc --only shared.cu --fix

//--- device.hip
#include <hip/hip_runtime.h>
#define LIB_DEVICE __device__
#define LIB_HOST_DEVICE __host__ __device__

// Clang selects the narrower overload without a diagnostic, so no kernel reaches this one.
LIB_DEVICE inline int bits(unsigned x) { return __popc(x); }
inline int bits(unsigned long long x) { return __popcll(x); } // DEVICE: error device-call
// DEVICE-FIXED: {{^}}LIB_DEVICE inline int bits(unsigned long long

// No kernel uses it yet.
template <class T> T stage(T x) { __shared__ T slot; return slot = x; } // DEVICE: error device-call
// DEVICE-FIXED: template <class T> LIB_DEVICE T stage

// The non-template function is not a candidate for a call with template arguments.
LIB_DEVICE inline int lane() { return 0; }
template <int Size> int lane() { return Size; }
// DEVICE-FIXED: template <int Size> LIB_HOST_DEVICE int lane()

// A template and its specializations get the same execution space, in both directions.
template <class T> T twice(T x) { return x + x; }
template <> LIB_DEVICE inline int twice(int x) { return x << 1; } // DEVICE: error space-mismatch
// DEVICE-FIXED: template <class T> LIB_DEVICE T twice
template <class T> LIB_DEVICE T half(T x) { return x / 2; }
template <> inline int half(int x) { return x >> 1; } // DEVICE: error space-mismatch
// DEVICE-FIXED: template <> LIB_DEVICE inline int half

__global__ void kernel(int *out) {
  out[0] = bits(1ULL);
  out[1] = lane<4>(); // DEVICE: error host-call
}

//--- shared.cu
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

// A caller of a device-only function is also device-only.
inline int lane() { return __popc(7u); } // EXPECT: error device-call
int middle() { return lane() + 1; }
// FIXED: {{^}}__device__ inline int lane()
// FIXED: {{^}}__device__ int middle()

// A template stays host-callable if host code uses it with other arguments.
struct OnDevice { __device__ int operator()() const { return __popc(3u); } };
struct OnHost { __host__ __device__ int operator()() const { return 2; } };
template <class F> int apply(F f) { return f(); } // EXPECT: error device-call
// FIXED: template <class F> __host__ __device__ int apply
int onHost() { return apply(OnHost()); }

__global__ void kernel(int *out) {
  out[0] = middle();          // EXPECT: error host-call
  out[1] = apply(OnDevice()); // EXPECT: error host-call
}
