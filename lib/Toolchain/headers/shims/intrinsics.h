// Device functions that nvcc provides and Clang's CUDA headers lack. The Clang pass also includes
// them, so that a use produces a finding instead of a parse error.
#pragma once
#pragma clang system_header

#define GPULINT_DEVICE __attribute__((device))
template <class T> struct __gpulint_value { typedef T type; };
#define GPULINT_VALUE typename __gpulint_value<T>::type

// Loads and stores with cache hints, of which Clang's headers have only some.
template <class T> GPULINT_DEVICE T __ldca(const T *);
template <class T> GPULINT_DEVICE T __ldlu(const T *);
template <class T> GPULINT_DEVICE void __stwb(T *, GPULINT_VALUE);
template <class T> GPULINT_DEVICE void __stcg(T *, GPULINT_VALUE);
template <class T> GPULINT_DEVICE void __stcs(T *, GPULINT_VALUE);

GPULINT_DEVICE float __tanhf(float);
GPULINT_DEVICE void *__nv_aligned_device_malloc(__SIZE_TYPE__, __SIZE_TYPE__);

enum {
  __NV_ATOMIC_RELAXED, __NV_ATOMIC_CONSUME, __NV_ATOMIC_ACQUIRE, __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL, __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD, __NV_THREAD_SCOPE_BLOCK, __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE, __NV_THREAD_SCOPE_SYSTEM
};
#define GPULINT_ORDERED(Result, name, ...)                                                         \
  template <class T> GPULINT_DEVICE Result __nv_atomic_##name(__VA_ARGS__, int, int = 0);
#define GPULINT_UPDATE(name)                                                                       \
  GPULINT_ORDERED(T, fetch_##name, T *, GPULINT_VALUE)                                             \
  GPULINT_ORDERED(void, name, T *, GPULINT_VALUE)
GPULINT_UPDATE(add) GPULINT_UPDATE(sub) GPULINT_UPDATE(min) GPULINT_UPDATE(max)
GPULINT_UPDATE(and) GPULINT_UPDATE(or) GPULINT_UPDATE(xor)
GPULINT_ORDERED(T, load_n, const T *)
GPULINT_ORDERED(void, load, const T *, T *)
GPULINT_ORDERED(void, store_n, T *, GPULINT_VALUE)
GPULINT_ORDERED(void, store, T *, const T *)
GPULINT_ORDERED(T, exchange_n, T *, GPULINT_VALUE)
GPULINT_ORDERED(void, exchange, T *, const T *, T *)
GPULINT_ORDERED(bool, compare_exchange_n, T *, T *, GPULINT_VALUE, bool, int)
GPULINT_ORDERED(bool, compare_exchange, T *, T *, const T *, bool, int)
GPULINT_DEVICE void __nv_atomic_thread_fence(int, int = 0);
#undef GPULINT_UPDATE
#undef GPULINT_ORDERED

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
// Atomics on any type of 16 bytes.
template <class T, __SIZE_TYPE__ = sizeof(T)> struct __gpulint_wide {};
template <class T> struct __gpulint_wide<T, 16> { typedef T type; };
#define GPULINT_WIDE(scope)                                                                        \
  template <class T> GPULINT_DEVICE typename __gpulint_wide<T>::type atomicExch##scope(T *, T);    \
  template <class T> GPULINT_DEVICE typename __gpulint_wide<T>::type atomicCAS##scope(T *, T, T);
GPULINT_WIDE() GPULINT_WIDE(_block) GPULINT_WIDE(_system)
#undef GPULINT_WIDE
#endif

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 1000
#define GPULINT_PAIRWISE(rounding)                                                                 \
  GPULINT_DEVICE float2 __fadd2_##rounding(float2, float2);                                        \
  GPULINT_DEVICE float2 __fmul2_##rounding(float2, float2);                                        \
  GPULINT_DEVICE float2 __ffma2_##rounding(float2, float2, float2);
GPULINT_PAIRWISE(rn) GPULINT_PAIRWISE(rz) GPULINT_PAIRWISE(ru) GPULINT_PAIRWISE(rd)
#undef GPULINT_PAIRWISE
#endif

#undef GPULINT_VALUE
#undef GPULINT_DEVICE
