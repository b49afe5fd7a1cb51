// Asynchronous copies and barriers in shared memory, C style. HIP has neither.
#pragma once

#include <gpulint/runtime.h>
#include <stdint.h>

#ifdef __GPULINT_CUDA_LIBRARIES
inline namespace __cuda_only {
typedef uint64_t __mbarrier_t, __mbarrier_token_t;

__device__ void __pipeline_memcpy_async(void *, const void *, size_t, size_t = 0),
    __pipeline_commit(), __pipeline_wait_prior(size_t), __pipeline_arrive_on(__mbarrier_t *),
    __mbarrier_init(__mbarrier_t *, uint32_t), __mbarrier_inval(__mbarrier_t *);
__GPULINT_DEVICE(__mbarrier_token_t(__mbarrier_t *)) __mbarrier_arrive, __mbarrier_arrive_and_drop;
__device__ bool __mbarrier_test_wait(__mbarrier_t *, __mbarrier_token_t);
} // namespace __cuda_only
#endif
