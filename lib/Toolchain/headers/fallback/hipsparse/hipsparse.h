#pragma once
#include <hip/hip_runtime_api.h>

#define __GPULINT_lib hipsparse
#define __GPULINT_LIB HIPSPARSE_
#include "../gpulint/sparse.inc"
