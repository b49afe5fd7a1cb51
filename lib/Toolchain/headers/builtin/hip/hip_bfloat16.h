// HIP's older bfloat16, which computes in float.
#pragma once

#include <hip/hip_runtime.h>

struct hip_bfloat16 {
  enum truncate_t { truncate };
  uint16_t data;
  hip_bfloat16() = default;
  __host__ __device__ explicit hip_bfloat16(float);
  __host__ __device__ explicit hip_bfloat16(float, truncate_t);
  __host__ __device__ operator float() const;
  __host__ __device__ static hip_bfloat16 round_to_bfloat16(float);
  __host__ __device__ static hip_bfloat16 round_to_bfloat16(float, truncate_t);
};

__GPULINT_BOTH(hip_bfloat16(hip_bfloat16)) operator+, operator-;
__GPULINT_BOTH(hip_bfloat16(hip_bfloat16, hip_bfloat16)) operator+, operator-, operator*, operator/;
__GPULINT_BOTH(hip_bfloat16 &(hip_bfloat16 &, hip_bfloat16))
    operator+=, operator-=, operator*=, operator/=;
__GPULINT_BOTH(hip_bfloat16 &(hip_bfloat16 &)) operator++, operator--;
__GPULINT_BOTH(hip_bfloat16(hip_bfloat16 &, int)) operator++, operator--;
__GPULINT_BOTH(bool(hip_bfloat16, hip_bfloat16))
    operator==, operator!=, operator<, operator>, operator<=, operator>=;
namespace std {
__GPULINT_BOTH(bool(hip_bfloat16)) isinf, isnan, iszero;
}
