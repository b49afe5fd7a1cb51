// Functions common to half and bfloat16, for the scalar type __GPULINT_T and the two-element vector
// type __GPULINT_T2. __GPULINT_NAMED(a, b) concatenates a, the type name and b. __GPULINT_IN_HIP_5
// restricts the declarations to those of HIP 5.2.

#pragma push_macro("T")
#pragma push_macro("T2")
#undef T
#undef T2
#define T __GPULINT_T
#define T2 __GPULINT_T2
// Functions that only one vendor also provides on the host.
#if __GPULINT_IN_HIP_5
#define __GPULINT_CUDA_BOTH __GPULINT_DEVICE
#define __GPULINT_HIP_BOTH __GPULINT_BOTH
#else
#define __GPULINT_CUDA_BOTH __GPULINT_BOTH
#define __GPULINT_HIP_BOTH __GPULINT_DEVICE
#endif
#define __GPULINT_COMPARISONS(stem, end)                                                           \
  stem##eq##end, stem##ne##end, stem##le##end, stem##ge##end, stem##lt##end, stem##gt##end,        \
  stem##equ##end, stem##neu##end, stem##leu##end, stem##geu##end, stem##ltu##end, stem##gtu##end
#define __GPULINT_FLOAT16_MATHS(stem)                                                              \
  __GPULINT_EACH(stem, trunc, ceil, floor, rint, sqrt, rsqrt, rcp, log, log2, log10, exp, exp2,    \
                 exp10, sin, cos)

// Conversions.
__GPULINT_BOTH(T(float)) __GPULINT_EACH(__GPULINT_NAMED(__float2, ), , _rn, _rz, _ru, _rd);
__host__ __device__ float __GPULINT_NAMED(__, 2float)(T), __low2float(T2), __high2float(T2);
__host__ __device__ float2 __GPULINT_NAMED(__, 22float2)(T2);
__host__ __device__ T2 __GPULINT_NAMED(__float2, 2_rn)(float),
    __GPULINT_NAMED(__floats2, 2_rn)(float, float), __GPULINT_NAMED(__float22, 2_rn)(float2);
#define __GPULINT_INTEGER(name, Integer)                                                           \
  __GPULINT_CUDA_BOTH(T(Integer)) __GPULINT_ROUNDED(__GPULINT_NAMED(__##name##2, ));               \
  __GPULINT_CUDA_BOTH(Integer(T)) __GPULINT_NAMED(__, 2##name##_rz);                               \
  __GPULINT_DEVICE(Integer(T)) __GPULINT_EACH(__GPULINT_NAMED(__, 2##name), _rn, _ru, _rd);
__GPULINT_INTEGER(short, short) __GPULINT_INTEGER(ushort, unsigned short)
__GPULINT_INTEGER(int, int) __GPULINT_INTEGER(uint, unsigned)
__GPULINT_INTEGER(ll, long long) __GPULINT_INTEGER(ull, unsigned long long)
__GPULINT_CUDA_BOTH(short(T)) __GPULINT_NAMED(__, _as_short);
__GPULINT_CUDA_BOTH(unsigned short(T)) __GPULINT_NAMED(__, _as_ushort);
__GPULINT_CUDA_BOTH(T(short)) __GPULINT_NAMED(__short_as_, );
__GPULINT_CUDA_BOTH(T(unsigned short)) __GPULINT_NAMED(__ushort_as_, );

// Two-element vectors.
__GPULINT_BOTH(T2(T, T)) __GPULINT_NAMED(make_, 2), __GPULINT_NAMED(__halves2, 2);
__GPULINT_BOTH(T2(T)) __GPULINT_JOIN(__GPULINT_NAMED(__, 2), __GPULINT_NAMED(, 2));
__GPULINT_BOTH(T(T2)) __GPULINT_NAMED(__low2, ), __GPULINT_NAMED(__high2, );
__GPULINT_BOTH(T2(T2)) __GPULINT_NAMED(__low2, 2), __GPULINT_NAMED(__high2, 2), __lowhigh2highlow;
__GPULINT_BOTH(T2(T2, T2)) __GPULINT_NAMED(__lows2, 2), __GPULINT_NAMED(__highs2, 2);

// Arithmetic.
__GPULINT_CUDA_BOTH(T(T)) __habs, __hneg;
__GPULINT_CUDA_BOTH(T(T, T)) __GPULINT_EACH(__h, add, sub, mul, div, add_sat, sub_sat, mul_sat);
__GPULINT_CUDA_BOTH(bool(T, T)) __GPULINT_COMPARISONS(__h, );
__GPULINT_CUDA_BOTH(bool(T)) __hisnan;
__GPULINT_DEVICE(T(T, T, T)) __hfma, __hfma_sat;
__GPULINT_DEVICE(T(T)) __GPULINT_FLOAT16_MATHS(h);
__GPULINT_BOTH(T2(T2)) __habs2, __hneg2, __hisnan2;
__GPULINT_BOTH(T2(T2, T2)) __GPULINT_COMPARISONS(__h, 2),
    __GPULINT_EACH(__h, add2, sub2, mul2, 2div, add2_sat, sub2_sat, mul2_sat);
__GPULINT_BOTH(bool(T2, T2)) __GPULINT_COMPARISONS(__hb, 2);
__GPULINT_HIP_BOTH(T2(T2, T2, T2)) __hfma2, __hfma2_sat;
__GPULINT_HIP_BOTH(T2(T2)) __GPULINT_FLOAT16_MATHS(h2);

__GPULINT_DEVICE(T(const T *)) __GPULINT_EACH(__ld, g, cg, ca, cs);
__GPULINT_HIP_BOTH(T2(const T2 *)) __GPULINT_EACH(__ld, g, cg, ca, cs);

#if __GPULINT_IN_HIP_5
__device__ bool __hisinf(T);
__host__ __device__ T2 __hisinf2(T2);
#else
__host__ __device__ int __hisinf(T);
__host__ __device__ T __GPULINT_NAMED(__double2, )(double);
__GPULINT_BOTH(T(T, T)) __GPULINT_EACH(__h, max, min, max_nan, min_nan, add_rn, sub_rn, mul_rn);
__GPULINT_BOTH(T2(T2, T2))
    __GPULINT_EACH(__h, max2, min2, max2_nan, min2_nan, add2_rn, sub2_rn, mul2_rn);
__GPULINT_BOTH(unsigned(T2, T2)) __GPULINT_COMPARISONS(__h, 2_mask);
__device__ T htanh(T), htanh_approx(T), __hfma_relu(T, T, T);
__device__ T2 h2tanh(T2), h2tanh_approx(T2), __hfma2_relu(T2, T2, T2), __hcmadd(T2, T2, T2);
#endif

#if defined(__CUDA__) && !defined(__HIP__)
#define __GPULINT_FLOAT16_MOVES(Type)                                                              \
  __GPULINT_DEVICE(Type(const Type *)) __ldlu, __ldcv;                                             \
  __GPULINT_DEVICE(void(Type *, Type)) __GPULINT_EACH(__st, wb, cg, cs, wt);                       \
  __device__ Type __shfl_sync(unsigned, Type, int, int = warpSize),                                \
      __shfl_xor_sync(unsigned, Type, int, int = warpSize),                                        \
      __shfl_up_sync(unsigned, Type, unsigned, int = warpSize),                                    \
      __shfl_down_sync(unsigned, Type, unsigned, int = warpSize);
__GPULINT_FLOAT16_MOVES(T) __GPULINT_FLOAT16_MOVES(T2)
#if __GPULINT_FROM_ARCH(600)
__device__ T2 atomicAdd(T2 *, T2);
#endif
#if __GPULINT_FROM_ARCH(700)
__device__ T atomicAdd(T *, T);
#endif
#endif

#pragma pop_macro("T")
#pragma pop_macro("T2")
#undef __GPULINT_CUDA_BOTH
#undef __GPULINT_HIP_BOTH
#undef __GPULINT_IN_HIP_5
#undef __GPULINT_NAMED
#undef __GPULINT_T
#undef __GPULINT_T2
