// char1 to double4, their make_ functions, and dim3. CUDA's are plain structs; HIP's are
// specializations of one template that provides constructors and operators.
#pragma once

#ifdef __HIP__
#include "vector_template_hip.h"
#define __GPULINT_VECTOR_TYPES(name, T)                                                            \
  using name##1 = HIP_vector_type<T, 1>;                                                           \
  using name##2 = HIP_vector_type<T, 2>;                                                           \
  using name##3 = HIP_vector_type<T, 3>;                                                           \
  using name##4 = HIP_vector_type<T, 4>;
#define __GPULINT_CHAR char
typedef unsigned char uchar;
typedef unsigned long long ullong;
#else
#define __GPULINT_VECTOR_TYPES(name, T)                                                            \
  struct name##1 { T x; };                                                                         \
  struct __align__(2 * sizeof(T)) name##2 { T x, y; };                                             \
  struct name##3 { T x, y, z; };                                                                   \
  struct __align__(sizeof(T) > 4 ? 16 : 4 * sizeof(T)) name##4 { T x, y, z, w; };
#define __GPULINT_CHAR signed char

#define __GPULINT_WIDE_VECTOR(name, T, alignment)                                                  \
  struct __align__(alignment) name { T x, y, z, w; };                                              \
  __host__ __device__ name make_##name(T, T, T, T);
#define __GPULINT_WIDE_VECTORS(name, T)                                                            \
  __GPULINT_WIDE_VECTOR(name##4_16a, T, 16) __GPULINT_WIDE_VECTOR(name##4_32a, T, 32)
__GPULINT_WIDE_VECTORS(long, long)
__GPULINT_WIDE_VECTORS(ulong, unsigned long)
__GPULINT_WIDE_VECTORS(longlong, long long)
__GPULINT_WIDE_VECTORS(ulonglong, unsigned long long)
__GPULINT_WIDE_VECTORS(double, double)
#endif

#define __GPULINT_VECTORS(name, T, Part)                                                           \
  __GPULINT_VECTOR_TYPES(name, T)                                                                  \
  __host__ __device__ name##1 make_##name##1(Part);                                                \
  __host__ __device__ name##2 make_##name##2(Part, Part);                                          \
  __host__ __device__ name##3 make_##name##3(Part, Part, Part);                                    \
  __host__ __device__ name##4 make_##name##4(Part, Part, Part, Part);
__GPULINT_VECTORS(char, __GPULINT_CHAR, signed char)
__GPULINT_VECTORS(uchar, unsigned char, unsigned char)
__GPULINT_VECTORS(short, short, short)
__GPULINT_VECTORS(ushort, unsigned short, unsigned short)
__GPULINT_VECTORS(int, int, int)
__GPULINT_VECTORS(uint, unsigned, unsigned)
__GPULINT_VECTORS(long, long, long)
__GPULINT_VECTORS(ulong, unsigned long, unsigned long)
__GPULINT_VECTORS(longlong, long long, long long)
__GPULINT_VECTORS(ulonglong, unsigned long long, unsigned long long)
__GPULINT_VECTORS(float, float, float)
__GPULINT_VECTORS(double, double, double)

struct dim3 {
  unsigned x, y, z;
  __host__ __device__ constexpr dim3(unsigned __x = 1, unsigned __y = 1, unsigned __z = 1)
      : x(__x), y(__y), z(__z) {}
#ifndef __HIP__
  __host__ __device__ constexpr dim3(uint3 __v) : x(__v.x), y(__v.y), z(__v.z) {}
  __host__ __device__ constexpr operator uint3() const { return {x, y, z}; }
#endif
};
