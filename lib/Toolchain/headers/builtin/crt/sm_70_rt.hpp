// Functions introduced in compute capability 7.0. Clang's intrinsics header includes this path.
#pragma once

#define __GPULINT_MATCH(T)                                                                         \
  __device__ unsigned __match_any_sync(unsigned, T), __match_all_sync(unsigned, T, int *);
__GPULINT_MATCH(int) __GPULINT_MATCH(unsigned)
__GPULINT_MATCH(long) __GPULINT_MATCH(unsigned long)
__GPULINT_MATCH(long long) __GPULINT_MATCH(unsigned long long)
__GPULINT_MATCH(float) __GPULINT_MATCH(double)

__device__ void __nanosleep(unsigned);
__device__ unsigned short atomicCAS(unsigned short *, unsigned short, unsigned short);
