// The C-style complex numbers, for a prefix: cu or hip.
#pragma once

#include "runtime.h"

#define __GPULINT_COMPLEX(p)                                                                       \
  typedef float2 p##FloatComplex, p##Complex;                                                      \
  typedef double2 p##DoubleComplex;                                                                \
  __GPULINT_BOTH(float2(float, float)) make_##p##FloatComplex, make_##p##Complex;                  \
  __GPULINT_BOTH(double2(double, double)) make_##p##DoubleComplex;                                 \
  __GPULINT_BOTH(float(float2)) __GPULINT_EACH(p##C, realf, imagf, absf);                          \
  __GPULINT_BOTH(double(double2)) __GPULINT_EACH(p##C, real, imag, abs);                           \
  __GPULINT_BOTH(float2(float2, float2)) __GPULINT_EACH(p##C, addf, subf, mulf, divf);             \
  __GPULINT_BOTH(double2(double2, double2)) __GPULINT_EACH(p##C, add, sub, mul, div);              \
  __host__ __device__ float2 p##Conjf(float2), p##Cfmaf(float2, float2, float2),                   \
      p##ComplexDoubleToFloat(double2);                                                            \
  __host__ __device__ double2 p##Conj(double2), p##Cfma(double2, double2, double2),                \
      p##ComplexFloatToDouble(float2);
