#pragma once
#include <hip/hip_complex.h>
#include <hip/hip_runtime_api.h>

#define __GPULINT_lib hipfft
#define __GPULINT_LIB HIPFFT_
#include "../gpulint/fft.inc"

#define HIPFFT_FORWARD (-1)
#define HIPFFT_BACKWARD 1
