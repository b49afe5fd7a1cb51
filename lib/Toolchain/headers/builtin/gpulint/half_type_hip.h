// HIP's half and half2. Conversions are templates, and the operators are device-only.
#pragma once

typedef _Float16 _Float16_2 __attribute__((ext_vector_type(2)));
struct __half_raw {
  union { _Float16 data; unsigned short x; };
};
struct __half2_raw {
  union { _Float16_2 data; struct { unsigned short x, y; }; };
};

#ifdef __HIP_NO_HALF_OPERATORS__
#define __GPULINT_HALF_OPERATORS(T)
#else
#define __GPULINT_HALF_FRIEND(Result, T, op)                                                       \
  friend __device__ Result operator op(const T &, const T &);
#define __GPULINT_HALF_ARITHMETIC(T, op)                                                           \
  __GPULINT_HALF_FRIEND(T, T, op) __device__ T &operator op##=(const T &);
#define __GPULINT_HALF_OPERATORS(T)                                                                \
  __GPULINT_HALF_ARITHMETIC(T, +) __GPULINT_HALF_ARITHMETIC(T, -)                                  \
  __GPULINT_HALF_ARITHMETIC(T, *) __GPULINT_HALF_ARITHMETIC(T, /)                                  \
  __GPULINT_HALF_FRIEND(bool, T, ==) __GPULINT_HALF_FRIEND(bool, T, !=)                            \
  __GPULINT_HALF_FRIEND(bool, T, <) __GPULINT_HALF_FRIEND(bool, T, <=)                             \
  __GPULINT_HALF_FRIEND(bool, T, >) __GPULINT_HALF_FRIEND(bool, T, >=)                             \
  __device__ T &operator++(), &operator--(), operator++(int), operator--(int);                     \
  __device__ T operator+() const, operator-() const;
#endif

struct __half {
  __half() = default;
  __host__ __device__ __half(const __half_raw &);
  __host__ __device__ __half &operator=(const __half_raw &);
  __host__ __device__ volatile __half &operator=(const __half_raw &) volatile;
  __host__ __device__ operator __half_raw() const, operator __half_raw() const volatile;
#ifndef __HIP_NO_HALF_CONVERSIONS__
  template <class __T, __gpulint::If<__is_arithmetic(__T)> = 0> __host__ __device__ __half(__T);
  template <class __T, __gpulint::If<__is_arithmetic(__T)> = 0>
  __host__ __device__ operator __T() const;
  template <class __T, __gpulint::If<__is_floating_point(__T)> = 0>
  __host__ __device__ __half &operator=(__T);
  template <class __T, __gpulint::If<__is_integral(__T), long> = 0>
  __device__ __half &operator=(__T);
#endif
  __GPULINT_HALF_OPERATORS(__half)

protected:
  union { _Float16 data; unsigned short __x; };
};

struct __half2 {
  union { _Float16_2 data; struct { unsigned short x, y; }; };
  __half2() = default;
  __host__ __device__ __half2(const __half2_raw &);
  __host__ __device__ __half2(_Float16_2);
  __host__ __device__ __half2(const __half &, const __half &);
  __host__ __device__ __half2 &operator=(const __half2_raw &);
  __host__ __device__ operator _Float16_2() const, operator __half2_raw() const;
  __GPULINT_HALF_OPERATORS(__half2)
};
