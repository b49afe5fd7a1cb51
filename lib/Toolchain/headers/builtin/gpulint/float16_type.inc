// A 16-bit floating-point type and its two-element vector, as in CUDA. The includer defines the
// macros that this file undefines at its end, and __GPULINT_T and __GPULINT_T2 as the type names.

struct __align__(2) __GPULINT_RAW { unsigned short x; };
struct __align__(4) __GPULINT_RAW2 { unsigned short x, y; };

struct __align__(2) __GPULINT_T {
  __GPULINT_T() = default;
  __host__ __device__ constexpr __GPULINT_T(const __GPULINT_RAW &__raw) : __x(__raw.x) {}
  __host__ __device__ __GPULINT_T &operator=(const __GPULINT_RAW &);
  __host__ __device__ volatile __GPULINT_T &operator=(const __GPULINT_RAW &) volatile;
  __host__ __device__ volatile __GPULINT_T &operator=(const volatile __GPULINT_RAW &) volatile;
  __host__ __device__ operator __GPULINT_RAW() const, operator __GPULINT_RAW() const volatile;

#if __GPULINT_CONVERTS
#define __GPULINT_FROM(T) __host__ __device__ __GPULINT_T(T);
#define __GPULINT_TO(T) __host__ __device__ operator T() const;
#define __GPULINT_ASSIGN(T) __GPULINT_FROM(T) __host__ __device__ __GPULINT_T &operator=(T);
#define __GPULINT_BOTH_WAYS(T) __GPULINT_ASSIGN(T) __GPULINT_TO(T)
  __host__ __device__ explicit __GPULINT_T(__GPULINT_OTHER);
  __GPULINT_BOTH_WAYS(float) __GPULINT_ASSIGN(double)
  __GPULINT_BOTH_WAYS(short) __GPULINT_BOTH_WAYS(unsigned short)
  __GPULINT_BOTH_WAYS(int) __GPULINT_BOTH_WAYS(unsigned)
  __GPULINT_BOTH_WAYS(long long) __GPULINT_BOTH_WAYS(unsigned long long)
  __GPULINT_FROM(long) __GPULINT_FROM(unsigned long) __GPULINT_TO(long) __GPULINT_TO(unsigned long)
  __GPULINT_TO(char) __GPULINT_TO(signed char) __GPULINT_TO(unsigned char) __GPULINT_TO(bool)
#endif

protected:
  unsigned short __x;
};

struct __align__(4) __GPULINT_T2 {
  __GPULINT_T x, y;
  __GPULINT_T2() = default;
  __host__ __device__ constexpr __GPULINT_T2(const __GPULINT_T &__x, const __GPULINT_T &__y)
      : x(__x), y(__y) {}
  __host__ __device__ __GPULINT_T2(const __GPULINT_T2 &);
  __host__ __device__ __GPULINT_T2(const __GPULINT_RAW2 &);
  __host__ __device__ __GPULINT_T2 &operator=(const __GPULINT_T2 &);
  __host__ __device__ __GPULINT_T2 &operator=(const __GPULINT_RAW2 &);
  __host__ __device__ operator __GPULINT_RAW2() const;
};

#define __GPULINT_OPERATORS(T)                                                                     \
  __GPULINT_BOTH(T(const T &, const T &)) operator+, operator-, operator*, operator/;              \
  __GPULINT_BOTH(T &(T &, const T &)) operator+=, operator-=, operator*=, operator/=;              \
  __GPULINT_BOTH(T(const T &)) operator+, operator-;                                               \
  __GPULINT_BOTH(T &(T &)) operator++, operator--;                                                 \
  __GPULINT_BOTH(T(T &, int)) operator++, operator--;                                              \
  __GPULINT_BOTH(bool(const T &, const T &))                                                       \
      operator==, operator!=, operator<, operator>, operator<=, operator>=;
#if __GPULINT_OPERATES
__GPULINT_OPERATORS(__GPULINT_T)
#endif
#if __GPULINT_OPERATES2
__GPULINT_OPERATORS(__GPULINT_T2)
#endif

#undef __GPULINT_RAW
#undef __GPULINT_RAW2
#undef __GPULINT_OTHER
#undef __GPULINT_CONVERTS
#undef __GPULINT_OPERATES
#undef __GPULINT_OPERATES2
