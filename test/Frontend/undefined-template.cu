// A template that is used but never defined is a linker error, which gpulint does not report.
// RUN: %exits 1 gpulint %s --timeout 60 | FileCheck %s --implicit-check-not error:

template <class T> constexpr __device__ int twice(T);
template <class T> extern const T zero;
int onHost();

// CHECK: :[[@LINE+1]]:{{.*}} error: 'onHost' is host-only
__global__ void kernel(int *out) { *out = twice(*out) + onHost(); }
int start() { return zero<int>; }
