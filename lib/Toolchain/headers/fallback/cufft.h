#pragma once
#include <cuComplex.h>
#include <cuda_runtime.h>

#define __GPULINT_lib cufft
#define __GPULINT_LIB CUFFT_
#include "gpulint/fft.inc"

#define _CUFFT_H_
#define CUFFT_FORWARD (-1)
#define CUFFT_INVERSE 1
