// Stubs for the device-side random number generators, with the prefix __GPULINT_lib.

#include "library.h"

#define __GPULINT_GENERATOR(State, Bits)                                                           \
  typedef struct __GPULINT_NAME(State) { unsigned __state[12]; } __GPULINT_NAME(State##_t);        \
  __device__ Bits __GPULINT_lib(__GPULINT_NAME(State) *);                                          \
  __GPULINT_DEVICE(float(__GPULINT_NAME(State) *)) __GPULINT_NAMES(_, uniform, normal);            \
  __GPULINT_DEVICE(double(__GPULINT_NAME(State) *))                                                \
      __GPULINT_NAMES(_, uniform_double, normal_double);                                           \
  __device__ float __GPULINT_NAME(_log_normal)(__GPULINT_NAME(State) *, float, float);             \
  __device__ double __GPULINT_NAME(_log_normal_double)(__GPULINT_NAME(State) *, double, double);   \
  __device__ unsigned __GPULINT_NAME(_poisson)(__GPULINT_NAME(State) *, double);
#define __GPULINT_PSEUDO_RANDOM(State)                                                             \
  __GPULINT_GENERATOR(State, unsigned)                                                             \
  __device__ float2 __GPULINT_NAME(_normal2)(__GPULINT_NAME(State) *);                             \
  __device__ double2 __GPULINT_NAME(_normal2_double)(__GPULINT_NAME(State) *);                     \
  __GPULINT_DEVICE(void(unsigned long long, __GPULINT_NAME(State) *))                              \
      skipahead, skipahead_sequence;                                                               \
  __device__ void __GPULINT_NAME(_init)(unsigned long long, unsigned long long,                    \
                                        unsigned long long, __GPULINT_NAME(State) *);
#define __GPULINT_QUASI_RANDOM(State, Bits)                                                        \
  __GPULINT_GENERATOR(State, Bits)                                                                 \
  __device__ void __GPULINT_NAME(_init)(Bits *, Bits, __GPULINT_NAME(State) *);

__GPULINT_PSEUDO_RANDOM(StateXORWOW)
__GPULINT_PSEUDO_RANDOM(StateMRG32k3a)
__GPULINT_PSEUDO_RANDOM(StatePhilox4_32_10)
__GPULINT_QUASI_RANDOM(StateSobol32, unsigned)
__GPULINT_QUASI_RANDOM(StateSobol64, unsigned long long)
typedef __GPULINT_NAME(StateXORWOW) __GPULINT_NAMES(State, , _t);

__GPULINT_DEVICE(float4(__GPULINT_NAME(StatePhilox4_32_10) *))
    __GPULINT_NAMES(_, uniform4, normal4);
__device__ uint4 __GPULINT_NAME(4)(__GPULINT_NAME(StatePhilox4_32_10) *);
__device__ double2 __GPULINT_NAME(_uniform2_double)(__GPULINT_NAME(StatePhilox4_32_10) *);

#undef __GPULINT_lib
