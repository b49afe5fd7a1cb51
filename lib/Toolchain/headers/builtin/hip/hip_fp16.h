#include <gpulint/half.h>
#include <hip/hip_runtime.h>
