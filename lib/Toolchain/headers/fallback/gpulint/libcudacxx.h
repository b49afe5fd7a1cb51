// Stubs for libcu++: type traits, atomics, barriers and pipelines.
#pragma once

#include "declare.h"

#include <cstddef>
#include <cstdint>
#include <cuda_runtime.h>
#include <type_traits>

namespace cuda {

enum memory_order {
  __GPULINT_EACH(memory_order_, relaxed, consume, acquire, release, acq_rel, seq_cst)
};

// Types and constants only: calls to the host library's functions would be reported as host calls.
namespace std {
using cuda::memory_order, __GPULINT_EACH(cuda::memory_order_, relaxed, consume, acquire, release,
                                         acq_rel, seq_cst);
using ::std::size_t, ::std::ptrdiff_t, ::std::integral_constant, ::std::true_type,
    ::std::false_type, ::std::enable_if, ::std::conditional, ::std::decay, ::std::remove_cv;
using __GPULINT_EACH(::std::is_, same, integral, floating_point, arithmetic, signed, unsigned,
                     pointer, convertible, trivially_copyable);
#if __cplusplus >= 201703L
using ::std::enable_if_t, ::std::conditional_t, ::std::decay_t, ::std::remove_cv_t,
    __GPULINT_EACH(::std::is_, same_v, integral_v, floating_point_v, arithmetic_v);
#endif
} // namespace std

enum thread_scope { __GPULINT_EACH(thread_scope_, system, device, block, thread) };
enum class pipeline_role { producer, consumer };

/// A host-device function that accepts any arguments.
#define __GPULINT_ANYWHERE(Result, name, ...)                                                      \
  template <class... __A> __host__ __device__ Result name(__A &&...) __VA_ARGS__ {                 \
    __builtin_unreachable();                                                                       \
  }

template <class __T> struct __atomic_operations {
  __GPULINT_ANYWHERE(__T, load, const) __GPULINT_ANYWHERE(void, store, const)
  __GPULINT_ANYWHERE(__T, exchange, const) __GPULINT_ANYWHERE(void, wait, const)
  __GPULINT_ANYWHERE(void, notify_one, const) __GPULINT_ANYWHERE(void, notify_all, const)
  __GPULINT_ANYWHERE(bool, compare_exchange_weak, const)
  __GPULINT_ANYWHERE(bool, compare_exchange_strong, const)
#define __GPULINT_UPDATE(name) __GPULINT_ANYWHERE(__T, fetch_##name, const)
  __GPULINT_UPDATE(add) __GPULINT_UPDATE(sub) __GPULINT_UPDATE(min) __GPULINT_UPDATE(max)
  __GPULINT_UPDATE(and) __GPULINT_UPDATE(or) __GPULINT_UPDATE(xor)
  __GPULINT_BOTH(__T(__T) const) operator=, operator+=, operator-=;
  __GPULINT_BOTH(__T(int) const) operator++, operator--;
  __GPULINT_BOTH(__T() const) operator++, operator--;
  __host__ __device__ operator __T() const;
};
template <class __T, thread_scope = thread_scope_system> struct atomic : __atomic_operations<__T> {
  using __atomic_operations<__T>::operator=;
  atomic() = default;
  __host__ __device__ constexpr atomic(__T __initial) : __value(__initial) {}
  __T __value;
};
template <class __T, thread_scope = thread_scope_system>
struct atomic_ref : __atomic_operations<__T> {
  using __atomic_operations<__T>::operator=;
  __host__ __device__ explicit atomic_ref(__T &) {}
};
__GPULINT_ANYWHERE(void, atomic_thread_fence)

template <thread_scope, class = void> struct barrier {
  using arrival_token = uint64_t;
  __GPULINT_ANYWHERE(arrival_token, arrive) __GPULINT_ANYWHERE(void, wait, const)
  __GPULINT_ANYWHERE(void, arrive_and_wait) __GPULINT_ANYWHERE(void, arrive_and_drop)
  __host__ __device__ friend void init(barrier *, ptrdiff_t) {}
  uint64_t __state;
};

template <size_t> struct aligned_size_t {
  __host__ __device__ constexpr explicit aligned_size_t(size_t __size) : value(__size) {}
  __host__ __device__ constexpr operator size_t() const { return value; }
  size_t value;
};
template <thread_scope, uint8_t> struct pipeline_shared_state { uint64_t __state; };
template <thread_scope> struct pipeline {
  __GPULINT_BOTH(void()) __GPULINT_EACH(producer_, acquire, commit),
      __GPULINT_EACH(consumer_, wait, release), quit;
};
__host__ __device__ pipeline<thread_scope_thread> make_pipeline();
template <class __Group, thread_scope __scope, uint8_t __stages, class... __Role>
__host__ __device__ pipeline<__scope>
make_pipeline(const __Group &, pipeline_shared_state<__scope, __stages> *, __Role...) { return {}; }
template <uint8_t>
__host__ __device__ void pipeline_consumer_wait_prior(pipeline<thread_scope_thread> &) {}
__GPULINT_ANYWHERE(void, memcpy_async)
__GPULINT_ANYWHERE(void, pipeline_producer_commit)

} // namespace cuda
