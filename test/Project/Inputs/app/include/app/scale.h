#pragma once
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

inline float widen(float x) { return x * FACTOR; }
