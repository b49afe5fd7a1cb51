// Declarations that nvcc provides implicitly and Clang's CUDA mode does not.
#pragma once
#pragma clang system_header

#undef __CUDACC__
#define __CUDACC__ 1

#include <assert.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <time.h>

// Without this macro, the toolkit declares cooperative_groups::this_cluster only for nvcc.
#define _CG_CLUSTER_INTRINSICS_AVAILABLE

// nvcc's min and max are also host functions. They are templates here, so that overload resolution
// prefers the project's overloads.
#define GPULINT_HOST_MIN_MAX(Result, A, B)                                                         \
  template <class = void> __attribute__((host)) Result min(A, B);                                  \
  template <class = void> __attribute__((host)) Result max(A, B);
#define GPULINT_HOST_MIN_MAX_PAIR(Wide, Narrow)                                                    \
  GPULINT_HOST_MIN_MAX(Wide, Wide, Wide)                                                           \
  GPULINT_HOST_MIN_MAX(Narrow, Narrow, Narrow)                                                     \
  GPULINT_HOST_MIN_MAX(Wide, Wide, Narrow)                                                         \
  GPULINT_HOST_MIN_MAX(Wide, Narrow, Wide)
#if __cplusplus >= 201103L
GPULINT_HOST_MIN_MAX_PAIR(unsigned, int)
GPULINT_HOST_MIN_MAX_PAIR(unsigned long, long)
GPULINT_HOST_MIN_MAX_PAIR(unsigned long long, long long)
GPULINT_HOST_MIN_MAX_PAIR(double, float)
#endif
#undef GPULINT_HOST_MIN_MAX_PAIR
#undef GPULINT_HOST_MIN_MAX

// For `this->member` in a constant expression; see `NvccCompatibilityRewrites`.
#if __cplusplus >= 201103L
template <class This> using __gpulint_class = __remove_pointer(This);
#endif

// The value must be dependent, or an enable_if fails when the template is parsed.
template <class> struct __gpulint_is_extended { static const bool value = false; };
#define GPULINT_IS_EXTENDED(...) (__gpulint_is_extended<__VA_ARGS__>::value)
#define __nv_is_extended_device_lambda_closure_type GPULINT_IS_EXTENDED
#define __nv_is_extended_host_device_lambda_closure_type GPULINT_IS_EXTENDED
#define __nv_is_extended_device_lambda_with_preserved_return_type GPULINT_IS_EXTENDED
