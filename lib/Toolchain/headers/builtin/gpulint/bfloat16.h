// bfloat16 and its two-element vector. HIP 5.2 has neither; CUDA's types substitute for those of
// later HIP releases.
#pragma once

#include "half.h"

#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#define __GPULINT_T __nv_bfloat16
#define __GPULINT_T2 __nv_bfloat162
#define __GPULINT_NAMED(before, after) before##bfloat16##after
#define __GPULINT_IN_HIP_5 0
#define __GPULINT_RAW __nv_bfloat16_raw
#define __GPULINT_RAW2 __nv_bfloat162_raw
#define __GPULINT_OTHER __half
#define __GPULINT_CONVERTS !defined(__CUDA_NO_BFLOAT16_CONVERSIONS__)
#define __GPULINT_OPERATES !defined(__CUDA_NO_BFLOAT16_OPERATORS__)
#define __GPULINT_OPERATES2 !defined(__CUDA_NO_BFLOAT162_OPERATORS__)
#include "float16_type.inc"
#include "float16_functions.inc"

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
