// RUN: %check %s --checks missing-runtime-include --rejected-by hipcc --fix
// FIXED: #include <hip/hip_runtime.h>
#include <hip/hip_cooperative_groups.h> // EXPECT: error missing-runtime-include
