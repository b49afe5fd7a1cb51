// The unit that defines a kernel determines its fix, unless a unit that launches it rejects it.
// The header exports the kernels to code that may not be checked, so the fix is unsafe.
// RUN: %check %s --targets all --unchanged
// RUN: %check %s --targets all --unsafe-fixes

//--- kernels.h
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
__global__ void scale(float* x, const float& by); // EXPECT: error kernel-ref-param
// FIXED: void scale(float* x, const float by);
__global__ void shift(float* x, const float& by); // EXPECT: warning kernel-ref-param
// FIXED: void shift(float* x, const float& by);

//--- kernels.cu
#include "kernels.h"
__global__ void scale(float* x, const float& by) { *x *= by; }
// FIXED: void scale(float* x, const float by) {
__global__ void shift(float* x, const float& by) { *x += by; }
// FIXED: void shift(float* x, const float& by) {

//--- launch.cu
#include "kernels.h"
void run(float* x, float by) {
  scale<<<1, 1>>>(x, by);
  shift<<<1, 1>>>(x, x[1]);
}
