// HIP's vector template. Which operators are members and which are templates determines whether
// overload resolution selects a project's operator for a type such as float2, selects HIP's, or is
// ambiguous.
#pragma once

template <class __T, unsigned __n> struct HIP_vector_base;

#define __GPULINT_VECTOR_BASE(n, Native, ...)                                                      \
  template <class __T> struct HIP_vector_base<__T, n> {                                            \
    using value_type = __T;                                                                        \
    typedef __T Native_vec_ Native;                                                                \
    union {                                                                                        \
      struct { __T __VA_ARGS__; };                                                                 \
      Native_vec_ data;                                                                            \
    };                                                                                             \
  };
__GPULINT_VECTOR_BASE(1, __attribute__((ext_vector_type(1))), x)
__GPULINT_VECTOR_BASE(2, __attribute__((ext_vector_type(2))), x, y)
__GPULINT_VECTOR_BASE(3, [3], x, y, z)
__GPULINT_VECTOR_BASE(4, __attribute__((ext_vector_type(4))), x, y, z, w)

template <class __T, unsigned __n> struct HIP_vector_type : HIP_vector_base<__T, __n> {
  HIP_vector_type() = default;
  template <class __U, __gpulint::If<__is_convertible(__U, __T)> = 0>
  __host__ __device__ constexpr explicit HIP_vector_type(__U __all)
      : HIP_vector_base<__T, __n>{{{static_cast<__T>(__all)}}} {}
  template <class... __U, __gpulint::If<(__n > 1) && sizeof...(__U) == __n> = 0>
  __host__ __device__ constexpr HIP_vector_type(__U... __parts)
      : HIP_vector_base<__T, __n>{{{static_cast<__T>(__parts)...}}} {}

  __host__ __device__ HIP_vector_type &operator++(), &operator--();
  __host__ __device__ HIP_vector_type operator++(int), operator--(int);
  template <class __U = __T, __gpulint::If<__is_signed(__U)> = 0>
  __host__ __device__ HIP_vector_type operator-() const;
  template <class __U = __T, __gpulint::If<__is_integral(__U)> = 0>
  __host__ __device__ HIP_vector_type operator~() const;

#define __GPULINT_ARITHMETIC(op)                                                                   \
  __host__ __device__ HIP_vector_type &operator op(const HIP_vector_type &);                       \
  template <class __U, __gpulint::If<__is_convertible(__U, __T)> = 0>                              \
  __host__ __device__ HIP_vector_type &operator op(__U) { return *this; }
#define __GPULINT_BITWISE(op)                                                                      \
  template <class __U = __T, __gpulint::If<__is_integral(__U)> = 0>                                \
  __host__ __device__ HIP_vector_type &operator op(const HIP_vector_type &);
  __GPULINT_ARITHMETIC(+=) __GPULINT_ARITHMETIC(-=)
  __GPULINT_ARITHMETIC(*=) __GPULINT_ARITHMETIC(/=)
  __GPULINT_BITWISE(%=) __GPULINT_BITWISE(^=) __GPULINT_BITWISE(|=) __GPULINT_BITWISE(&=)
  __GPULINT_BITWISE(>>=) __GPULINT_BITWISE(<<=)
};

#define __GPULINT_VECTOR HIP_vector_type<__T, __n>
#define __GPULINT_BINARY(Result, op)                                                               \
  template <class __T, unsigned __n> __host__ __device__ constexpr Result                          \
  operator op(const __GPULINT_VECTOR &, const __GPULINT_VECTOR &) { return {}; }                   \
  template <class __T, unsigned __n, class __U> __host__ __device__ constexpr Result               \
  operator op(const __GPULINT_VECTOR &, __U) { return {}; }                                        \
  template <class __T, unsigned __n, class __U> __host__ __device__ constexpr Result               \
  operator op(__U, const __GPULINT_VECTOR &) { return {}; }
__GPULINT_BINARY(__GPULINT_VECTOR, +) __GPULINT_BINARY(__GPULINT_VECTOR, -)
__GPULINT_BINARY(__GPULINT_VECTOR, *) __GPULINT_BINARY(__GPULINT_VECTOR, /)
__GPULINT_BINARY(__GPULINT_VECTOR, %) __GPULINT_BINARY(__GPULINT_VECTOR, ^)
__GPULINT_BINARY(__GPULINT_VECTOR, |) __GPULINT_BINARY(__GPULINT_VECTOR, &)
__GPULINT_BINARY(bool, ==) __GPULINT_BINARY(bool, !=)

// The overload with a vector only as the right operand is omitted, so that `stream << vector`
// resolves to the project's operator.
#define __GPULINT_SHIFT(op)                                                                        \
  template <class __T, unsigned __n, class __U>                                                    \
  __host__ __device__ __GPULINT_VECTOR operator op(const __GPULINT_VECTOR &__v, __U) { return __v; }
__GPULINT_SHIFT(<<) __GPULINT_SHIFT(>>)
