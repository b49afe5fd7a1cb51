// RUN: %check %s --checks transitive-include --targets all --rejected-by hipcc --unsafe-fixes
//--- macros.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
#include "direct.h"
// FIXED: #include "capabilities.h"
#if CAN_USE_FAST_PATH // EXPECT: warning transitive-include "capabilities.h"
#endif
#if INCLUDED_DIRECTLY || SET_BY_THE_BUILD || SWITCHED_OFF || ONE_OF_TWO || HAS_DEFAULT
#endif
#if defined(OPTIONAL) && OPTIONAL > 1
#endif

//--- names.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
#include <memory>
// FIXED: #include "trig.h"
__global__ void convert(float *v) {
  *v = halfTurns(*v); // EXPECT: error transitive-include "trig.h"
}

//--- library.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
#include <memory>
// FIXED: #include <functional>
int twice(int n) {
  std::function<int(int)> step = [](int v) { return v + 1; }; // EXPECT: error transitive-include <functional>
  return step(step(n));
}

//--- capabilities.h
#ifndef CAPABILITIES_H
#define CAPABILITIES_H
#define CAN_USE_FAST_PATH 1 // EXPECT: note defined here
#define SWITCHED_OFF 0
#define ONE_OF_TWO 1
#define OPTIONAL 2
#ifndef HAS_DEFAULT
#define HAS_DEFAULT 1
#endif
#endif
//--- other.h
#define ONE_OF_TWO 2
//--- direct.h
#define INCLUDED_DIRECTLY 1
//--- trig.h
#pragma once
__device__ inline float halfTurns(float degrees) { return degrees / 180.f; }
