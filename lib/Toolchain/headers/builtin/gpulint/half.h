// half and half2.
#pragma once

#include "runtime.h"

#define __GPULINT_T __half
#define __GPULINT_T2 __half2
#define __GPULINT_NAMED(before, after) before##half##after

#ifdef __HIP__
#define HIP_INCLUDE_HIP_HIP_FP16_H
#define __GPULINT_IN_HIP_5 1
#include "half_type_hip.h"
#else
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__
#define __GPULINT_IN_HIP_5 0
#define __GPULINT_RAW __half_raw
#define __GPULINT_RAW2 __half2_raw
#define __GPULINT_OTHER struct __nv_bfloat16
#define __GPULINT_CONVERTS !defined(__CUDA_NO_HALF_CONVERSIONS__)
#define __GPULINT_OPERATES !defined(__CUDA_NO_HALF_OPERATORS__)
#define __GPULINT_OPERATES2 !defined(__CUDA_NO_HALF2_OPERATORS__)
#include "float16_type.inc"
typedef __half __nv_half, nv_half;
typedef __half2 __nv_half2, nv_half2;
#endif
#include "float16_functions.inc"

#ifndef CUDA_NO_HALF
typedef __half half;
typedef __half2 half2;
#endif
