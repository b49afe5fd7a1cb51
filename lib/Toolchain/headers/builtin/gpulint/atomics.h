// Atomic functions, overloaded for the types that each dialect supports.
#pragma once

#ifdef __HIP__
#define __GPULINT_SCOPED(name) name, name##_system
#elif __GPULINT_FROM_ARCH(600)
#define __GPULINT_SCOPED(name) name, name##_block, name##_system
#else
#define __GPULINT_SCOPED(name) name
#endif
#define __GPULINT_ATOMIC(T, name) __GPULINT_DEVICE(T(T *, T)) __GPULINT_SCOPED(atomic##name);
#define __GPULINT_ATOMIC_CAS(T) __GPULINT_DEVICE(T(T *, T, T)) __GPULINT_SCOPED(atomicCAS);
#define __GPULINT_ATOMIC_ADD(T) __GPULINT_ATOMIC(T, Add) __GPULINT_ATOMIC(T, Exch)
#define __GPULINT_ATOMIC_ORDER(T) __GPULINT_ATOMIC(T, Min) __GPULINT_ATOMIC(T, Max)
#define __GPULINT_ATOMIC_BITS(T)                                                                   \
  __GPULINT_ATOMIC(T, And) __GPULINT_ATOMIC(T, Or) __GPULINT_ATOMIC(T, Xor)
#define __GPULINT_ATOMIC_NUMBER(T)                                                                 \
  __GPULINT_ATOMIC_ADD(T) __GPULINT_ATOMIC_ORDER(T) __GPULINT_ATOMIC_CAS(T)

__GPULINT_ATOMIC_NUMBER(int) __GPULINT_ATOMIC_BITS(int) __GPULINT_ATOMIC(int, Sub)
__GPULINT_ATOMIC_NUMBER(unsigned) __GPULINT_ATOMIC_BITS(unsigned) __GPULINT_ATOMIC(unsigned, Sub)
__GPULINT_ATOMIC_NUMBER(unsigned long long) __GPULINT_ATOMIC_BITS(unsigned long long)

#ifdef __HIP__
__GPULINT_ATOMIC(unsigned long long, Sub)
__GPULINT_ATOMIC_NUMBER(float) __GPULINT_ATOMIC(float, Sub)
__GPULINT_ATOMIC_NUMBER(double) __GPULINT_ATOMIC(double, Sub)
__GPULINT_ATOMIC_ADD(unsigned long) __GPULINT_ATOMIC(unsigned long, Sub)
__GPULINT_ATOMIC_BITS(unsigned long) __GPULINT_ATOMIC_CAS(unsigned long)
__GPULINT_ATOMIC(unsigned long, Max)
__device__ unsigned long long atomicMin(unsigned long *, unsigned long);
__GPULINT_DEVICE(unsigned(unsigned *, unsigned)) atomicInc, atomicDec;
__GPULINT_DEVICE(float(float *, float)) unsafeAtomicAdd, safeAtomicAdd;
__GPULINT_DEVICE(double(double *, double)) unsafeAtomicAdd, safeAtomicAdd;
__device__ void atomicAddNoRet(float *, float);
#else
__GPULINT_ATOMIC(unsigned, Inc) __GPULINT_ATOMIC(unsigned, Dec)
__GPULINT_ATOMIC_ADD(float)
__GPULINT_ATOMIC_ORDER(long long) __GPULINT_ATOMIC_BITS(long long)
#if __GPULINT_FROM_ARCH(600)
__GPULINT_ATOMIC(double, Add)
#endif
#endif
