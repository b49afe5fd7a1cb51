#pragma once
#include <hip/hip_runtime.h>
#include <hiprand/hiprand.h>

#define __GPULINT_lib hiprand
#include "../gpulint/rand_kernel.inc"
