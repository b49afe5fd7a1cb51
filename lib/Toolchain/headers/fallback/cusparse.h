#pragma once
#include <cuComplex.h>
#include <cuda_runtime.h>

#define __GPULINT_lib cusparse
#define __GPULINT_LIB CUSPARSE_
#include "gpulint/sparse.inc"

#define CUSPARSEAPI
