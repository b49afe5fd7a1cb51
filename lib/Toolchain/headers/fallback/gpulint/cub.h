// Stubs for CUB, with hipCUB as an alias. They compute nothing. A collective calls any argument
// that is a binary functor, so that the call graph reaches the project's functors.
#pragma once

#include "thrust.h"

#define CUB_VERSION 300001

namespace cub {

enum BlockLoadAlgorithm {
  __GPULINT_EACH(BLOCK_LOAD_, DIRECT, STRIPED, VECTORIZE, TRANSPOSE, WARP_TRANSPOSE)
};
enum BlockStoreAlgorithm {
  __GPULINT_EACH(BLOCK_STORE_, DIRECT, STRIPED, VECTORIZE, TRANSPOSE, WARP_TRANSPOSE)
};
enum BlockReduceAlgorithm {
  __GPULINT_EACH(BLOCK_REDUCE_, RAKING, RAKING_COMMUTATIVE_ONLY, WARP_REDUCTIONS)
};
enum BlockScanAlgorithm { __GPULINT_EACH(BLOCK_SCAN_, RAKING, RAKING_MEMOIZE, WARP_SCANS) };

struct NullType {};
using Sum = thrust::plus<>;
using Min = thrust::minimum<>;
using Max = thrust::maximum<>;
template <class __Key, class __Value> struct KeyValuePair { __Key key; __Value value; };
template <class __T> struct DoubleBuffer {
  __T *d_buffers[2];
  int selector;
  __host__ __device__ DoubleBuffer(__T * = nullptr, __T * = nullptr) {}
  __host__ __device__ __T *Current() { return nullptr; }
  __host__ __device__ __T *Alternate() { return nullptr; }
};

template <class __T, class... __Arguments> __device__ __T __combine(__Arguments &...__arguments) {
  int __done[] = {0, (thrust::__call(0, __arguments, thrust::__any<__T &>(),
                                     thrust::__any<__T &>()), 0)...};
  __builtin_unreachable();
}

#define __GPULINT_COLLECTIVE(name, ...)                                                            \
  struct name {                                                                                    \
    struct TempStorage { char __bytes[16]; };                                                      \
    __device__ name() {}                                                                           \
    __device__ name(TempStorage &) {}                                                              \
    __VA_ARGS__                                                                                    \
  };
#define __GPULINT_STEP_TOGETHER(name)                                                              \
  template <class... __A> __device__ __T name(__A &&...__a) { return __combine<__T>(__a...); }
#define __GPULINT_REDUCES __GPULINT_STEP_TOGETHER(Sum) __GPULINT_STEP_TOGETHER(Reduce)
#define __GPULINT_SCANS                                                                            \
  __GPULINT_STEP_TOGETHER(InclusiveSum) __GPULINT_STEP_TOGETHER(ExclusiveSum)                      \
  __GPULINT_STEP_TOGETHER(InclusiveScan) __GPULINT_STEP_TOGETHER(ExclusiveScan)

template <class __T, int, int...> __GPULINT_COLLECTIVE(BlockReduce, __GPULINT_REDUCES)
template <class __T, int, int...> __GPULINT_COLLECTIVE(BlockScan, __GPULINT_SCANS)
template <class __T, int...> __GPULINT_COLLECTIVE(WarpReduce, __GPULINT_REDUCES)
template <class __T, int...> __GPULINT_COLLECTIVE(WarpScan, __GPULINT_SCANS)
template <class __T, int, int, int...>
__GPULINT_COLLECTIVE(BlockLoad, __GPULINT_STEP_TOGETHER(Load))
template <class __T, int, int, int...>
__GPULINT_COLLECTIVE(BlockStore, __GPULINT_STEP_TOGETHER(Store))
template <class __T, int, int, class = NullType, int...>
__GPULINT_COLLECTIVE(BlockRadixSort, __GPULINT_STEP_TOGETHER(Sort)
                     __GPULINT_STEP_TOGETHER(SortDescending)
                     __GPULINT_STEP_TOGETHER(SortBlockedToStriped))

// Device-wide algorithms. The first two arguments are the temporary storage and its size.
#ifdef __HIP__
using __status = hipError_t;
#else
using __status = cudaError_t;
#endif
#define __GPULINT_ON_DEVICE(name, ...)                                                             \
  template <class... __T> static __status name(__T... __arguments) {                               \
    thrust::__algorithm<__VA_ARGS__>::__start(thrust::__runs_on_device(), __arguments...);         \
    return {};                                                                                     \
  }
struct DeviceSegmentedReduce {
  __GPULINT_ON_DEVICE(Sum) __GPULINT_ON_DEVICE(Min) __GPULINT_ON_DEVICE(Max)
  __GPULINT_ON_DEVICE(ArgMin) __GPULINT_ON_DEVICE(ArgMax)
  __GPULINT_ON_DEVICE(Reduce, thrust::__calls<5, 2, 2>, thrust::__calls<7, 2, 2>)
};
struct DeviceReduce : DeviceSegmentedReduce {};
struct DeviceScan {
  __GPULINT_ON_DEVICE(InclusiveSum) __GPULINT_ON_DEVICE(ExclusiveSum)
  __GPULINT_ON_DEVICE(InclusiveScan, thrust::__calls<4, 2, 2>)
  __GPULINT_ON_DEVICE(ExclusiveScan, thrust::__calls<4, 2, 2>)
};
struct DeviceSelect {
  __GPULINT_ON_DEVICE(Flagged) __GPULINT_ON_DEVICE(Unique)
  __GPULINT_ON_DEVICE(If, thrust::__calls<6, 2>)
};
struct DeviceRadixSort {
  __GPULINT_ON_DEVICE(SortKeys) __GPULINT_ON_DEVICE(SortKeysDescending)
  __GPULINT_ON_DEVICE(SortPairs) __GPULINT_ON_DEVICE(SortPairsDescending)
};
struct DeviceSegmentedRadixSort : DeviceRadixSort {};
struct DeviceSegmentedSort : DeviceRadixSort {};

} // namespace cub

namespace hipcub = cub;
