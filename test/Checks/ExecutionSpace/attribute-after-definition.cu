// RUN: %check %s --checks attribute-after-definition --targets all --unsafe-fixes
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
#include "impl.h"
#include "decl.h"
// FIXED: #include "decl.h"
// FIXED-NEXT: #include "impl.h"

namespace inner {
__device__ int rare(int v) { return v - 1; } // EXPECT: note the definition
__attribute__((cold)) __device__ int rare(int v); // EXPECT: warning attribute-after-definition [hipcc,clang] 'cold'
// FIXED: __attribute__((cold)) __device__ int rare(int v);
// FIXED-NEXT: __device__ int rare(int v) {
}

__device__ __attribute__((cold)) int repeated(int v) { return v; }
__device__ __attribute__((cold)) int repeated(int v);

//--- impl.h
__device__ inline float ease(float t) { return t * t; }
//--- decl.h
// EXPECT+1: warning attribute-after-definition [hipcc,clang] 'always_inline'
__device__ inline __attribute__((always_inline)) float ease(float t);
