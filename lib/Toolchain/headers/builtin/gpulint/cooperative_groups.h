// Cooperative groups. Templates that take the project's functors call them, so that the call
// graph reaches them.
#pragma once

#include "runtime.h"

#define _COOPERATIVE_GROUPS_H_

namespace cooperative_groups {

class thread_group {
public:
  __device__ unsigned long long size() const, num_threads() const, thread_rank() const;
  __device__ void sync() const;
};

class thread_block : public thread_group {
public:
  struct arrival_token {};
  __device__ static unsigned size(), num_threads(), thread_rank();
  __device__ static dim3 group_index(), thread_index(), group_dim(), dim_threads();
  __device__ static void sync();
  __device__ arrival_token barrier_arrive() const;
  __device__ void barrier_wait(arrival_token &&) const;
};

class grid_group : public thread_group {
public:
  __device__ bool is_valid() const;
  __device__ static unsigned long long size(), num_threads(), thread_rank(), num_blocks(),
      block_rank(), num_clusters(), cluster_rank();
  __device__ static dim3 group_dim(), dim_blocks(), block_index(), dim_threads(), thread_index();
};

class multi_grid_group : public thread_group {
public:
  __device__ bool is_valid() const;
  __device__ unsigned num_grids() const, grid_rank() const;
};

/// Warp-level collective operations.
class __warp_group : public thread_group {
public:
  __device__ unsigned meta_group_size() const, meta_group_rank() const, ballot(int) const;
  __device__ int any(int) const, all(int) const;
  template <class __T> __device__ __T shfl(__T __value, int) const { return __value; }
  template <class __T> __device__ __T shfl_up(__T __value, int) const { return __value; }
  template <class __T> __device__ __T shfl_down(__T __value, int) const { return __value; }
  template <class __T> __device__ __T shfl_xor(__T __value, int) const { return __value; }
  template <class __T> __device__ unsigned match_any(__T) const { return 0; }
  template <class __T> __device__ unsigned match_all(__T, int &) const { return 0; }
};

class coalesced_group : public __warp_group {
public:
  __device__ unsigned size() const, num_threads() const, thread_rank() const;
};

template <unsigned __size, class __Parent = void> class thread_block_tile : public __warp_group {
public:
  thread_block_tile() = default;
  template <class __Other>
  __device__ thread_block_tile(const thread_block_tile<__size, __Other> &) {}
  __device__ static constexpr unsigned size() { return __size; }
  __device__ static constexpr unsigned num_threads() { return __size; }
  __device__ static unsigned thread_rank();
};

template <unsigned = 1024, unsigned = 1024> struct block_tile_memory {};

__device__ thread_block this_thread_block();
__device__ grid_group this_grid();
__device__ multi_grid_group this_multi_grid();
__device__ coalesced_group coalesced_threads(), tiled_partition(const coalesced_group &, unsigned);
__device__ thread_group tiled_partition(const thread_group &, unsigned);
template <unsigned __size, class __Parent>
__device__ thread_block_tile<__size, __Parent> tiled_partition(const __Parent &) { return {}; }
template <class __Group> __device__ void sync(const __Group &) {}
template <class __Group> __device__ unsigned thread_rank(const __Group &) { return 0; }
template <class __Group> __device__ unsigned group_size(const __Group &) { return 0; }

#ifdef __GPULINT_CUDA_LIBRARIES
inline namespace __cuda_only {
class cluster_group : public thread_group {
public:
  __device__ static unsigned size(), num_threads(), thread_rank(), num_blocks(), block_rank(),
      query_shared_rank(const void *);
  __device__ static dim3 dim_blocks(), block_index(), dim_threads(), thread_index();
  __device__ static void sync();
  template <class __T> __device__ static __T *map_shared_rank(__T *__at, int) { return __at; }
};

__device__ cluster_group this_cluster();
__device__ thread_block_tile<1> this_thread();
template <unsigned __a, unsigned __b>
__device__ thread_block this_thread_block(block_tile_memory<__a, __b> &);
__device__ coalesced_group binary_partition(const __warp_group &, bool);
template <class __Label>
__device__ coalesced_group labeled_partition(const __warp_group &, __Label) { return {}; }

#define __GPULINT_GROUP_OPERATION(name, result)                                                    \
  template <class __T> struct name {                                                               \
    __device__ __T operator()(__T __a, __T __b) const { return result; }                           \
  };
__GPULINT_GROUP_OPERATION(plus, __a + __b)
__GPULINT_GROUP_OPERATION(less, __b < __a ? __b : __a)
__GPULINT_GROUP_OPERATION(greater, __a < __b ? __b : __a)
__GPULINT_GROUP_OPERATION(bit_and, __a & __b)
__GPULINT_GROUP_OPERATION(bit_or, __a | __b)
__GPULINT_GROUP_OPERATION(bit_xor, __a ^ __b)

#define __GPULINT_GROUP_ALGORITHM(name)                                                            \
  template <class __Group, class __T, class __Operation = plus<__T>>                               \
  __device__ auto name(const __Group &, __T __value, __Operation &&__operation = __Operation())    \
      -> decltype(__operation(__value, __value)) { return __operation(__value, __value); }
__GPULINT_GROUP_ALGORITHM(reduce)
__GPULINT_GROUP_ALGORITHM(inclusive_scan)
__GPULINT_GROUP_ALGORITHM(exclusive_scan)

template <class __Group, class __Function, class... __Arguments>
__device__ void invoke_one(const __Group &, __Function &&__function, __Arguments &&...__arguments) {
  __function(static_cast<__Arguments &&>(__arguments)...);
}
template <class __Group, class... __Arguments>
__device__ void memcpy_async(const __Group &, const __Arguments &...) {}
template <class __Group> __device__ void wait(const __Group &) {}
template <unsigned, class __Group> __device__ void wait_prior(const __Group &) {}
} // namespace __cuda_only
#endif

} // namespace cooperative_groups
