#pragma once
#include <hip/hip_runtime_api.h>

#define __GPULINT_lib hipblas
#define __GPULINT_LIB HIPBLAS_
#include "../gpulint/blas.inc"

typedef enum { __GPULINT_EACH(HIPBLAS_R_, 16F, 32F, 64F, 16B, 8I, 32I) } hipblasDatatype_t;
typedef unsigned short hipblasHalf;
