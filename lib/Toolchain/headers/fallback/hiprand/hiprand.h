#pragma once
#include <hip/hip_runtime_api.h>

#define __GPULINT_lib hiprand
#define __GPULINT_LIB HIPRAND_
#include "../gpulint/rand.inc"
