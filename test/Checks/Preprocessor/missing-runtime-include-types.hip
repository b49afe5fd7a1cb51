// RUN: %check %s --checks missing-runtime-include --rejected-by hipcc --fix
// FIXED: #include <hip/hip_runtime.h>
// FIXED: double3 get_origin
inline double3 get_origin() { return {}; } // EXPECT: error missing-runtime-include 'double3'
#include <hip/hip_runtime.h>
__global__ void kernel(double3 *points) { points->x = 0; }
