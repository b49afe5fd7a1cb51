// Stubs for Thrust's tuples, functors, iterators and containers.
#pragma once

#ifdef __HIP__
#include <hip/hip_runtime.h>
#else
#include <cuda_runtime.h>
#endif
#include "declare.h"

#include <algorithm>
#include <iostream>
#include <iterator>
#include <stdexcept>
#include <type_traits>
#include <vector>

#define THRUST_VERSION 300001

namespace thrust {

template <class __T> __host__ __device__ __T &&__any() { __builtin_unreachable(); }

// Tuples.
template <class... __T> struct tuple {
  tuple() = default;
  template <class... __U> __host__ __device__ tuple(const __U &...) {}
  template <class __U> __host__ __device__ tuple &operator=(const __U &) { return *this; }
  template <class __U> __host__ __device__ const tuple &operator=(const __U &) const {
    return *this;
  }
};
template <class... __T> __host__ __device__ tuple<__T...> make_tuple(__T...) { return {}; }
template <class... __T> __host__ __device__ tuple<__T &...> tie(__T &...) { return {}; }
template <size_t __i, class... __T>
__host__ __device__ __type_pack_element<__i, __T...> &get(const tuple<__T...> &) {
  __builtin_unreachable();
}
template <class __A, class __B> struct pair {
  __A first;
  __B second;
  pair() = default;
  __host__ __device__ pair(const __A &__a, const __B &__b) : first(__a), second(__b) {}
};
template <class __A, class __B> __host__ __device__ pair<__A, __B> make_pair(__A __a, __B __b) {
  return {__a, __b};
}
template <class __T> __host__ __device__ void swap(__T &, __T &) {}
template <class __T> __host__ __device__ __T min(const __T &__a, const __T &) { return __a; }
template <class __T> __host__ __device__ __T max(const __T &__a, const __T &) { return __a; }

// Functors.
template <class, class> struct unary_function {};
template <class, class, class> struct binary_function {};
#define __GPULINT_FUNCTOR(name, result)                                                            \
  template <class __T = void> struct name {                                                        \
    __host__ __device__ auto operator()(const __T &__a, const __T &__b) const                      \
        -> __decay(decltype(result)) { return result; }                                            \
  };                                                                                               \
  template <> struct name<void> {                                                                  \
    template <class __A, class __B>                                                                \
    __host__ __device__ auto operator()(const __A &__a, const __B &__b) const                      \
        -> __decay(decltype(result)) { return result; }                                            \
  };
__GPULINT_FUNCTOR(plus, __a + __b) __GPULINT_FUNCTOR(minus, __a - __b)
__GPULINT_FUNCTOR(multiplies, __a * __b) __GPULINT_FUNCTOR(divides, __a / __b)
__GPULINT_FUNCTOR(modulus, __a % __b) __GPULINT_FUNCTOR(bit_xor, __a ^ __b)
__GPULINT_FUNCTOR(bit_and, __a & __b) __GPULINT_FUNCTOR(bit_or, __a | __b)
__GPULINT_FUNCTOR(logical_and, __a && __b) __GPULINT_FUNCTOR(logical_or, __a || __b)
__GPULINT_FUNCTOR(equal_to, __a == __b) __GPULINT_FUNCTOR(not_equal_to, __a != __b)
__GPULINT_FUNCTOR(less, __a < __b) __GPULINT_FUNCTOR(less_equal, __a <= __b)
__GPULINT_FUNCTOR(greater, __a > __b) __GPULINT_FUNCTOR(greater_equal, __a >= __b)
__GPULINT_FUNCTOR(minimum, __b < __a ? __b : __a) __GPULINT_FUNCTOR(maximum, __a < __b ? __b : __a)
template <class __T> struct negate {
  __host__ __device__ __T operator()(const __T &__a) const { return -__a; }
};
template <class __T> struct identity {
  __host__ __device__ __T operator()(const __T &__a) const { return __a; }
};

// Iterators. Each type specifies whether an algorithm that receives it runs on the device.
struct __runs_on_device {};
struct __runs_on_host {};
template <class... __T> struct __system {
  using type = __runs_on_host;
};
template <class __First, class... __Rest> struct __system<__First, __Rest...> {
  using type = typename std::conditional<std::is_base_of<__runs_on_device, __First>::value,
                                         __runs_on_device,
                                         typename __system<__Rest...>::type>::type;
};

template <class __Self, class __Reference, class __System = __runs_on_host>
struct __iterator : __System {
  using iterator_category = std::random_access_iterator_tag;
  using difference_type = ptrdiff_t;
  using value_type = __decay(__Reference);
  using reference = __Reference;
  using pointer = value_type *;
  __host__ __device__ __Reference operator*() const { return (*this)[0]; }
  __host__ __device__ __Reference operator[](ptrdiff_t) const { __builtin_unreachable(); }
#define __GPULINT_STEP(Result, ...)                                                                \
  __host__ __device__ Result operator __VA_ARGS__ { __builtin_unreachable(); }
  __GPULINT_STEP(__Self, +(ptrdiff_t) const) __GPULINT_STEP(__Self, -(ptrdiff_t) const)
  __GPULINT_STEP(__Self &, +=(ptrdiff_t)) __GPULINT_STEP(__Self &, -=(ptrdiff_t))
  __GPULINT_STEP(__Self &, ++()) __GPULINT_STEP(__Self, ++(int))
  __GPULINT_STEP(__Self &, --()) __GPULINT_STEP(__Self, --(int))
  __GPULINT_STEP(ptrdiff_t, -(const __iterator &) const)
  __GPULINT_STEP(bool, ==(const __iterator &) const)
  __GPULINT_STEP(bool, !=(const __iterator &) const)
  __GPULINT_STEP(bool, <(const __iterator &) const)
};

template <class __T> struct device_ptr : __iterator<device_ptr<__T>, __T &, __runs_on_device> {
  device_ptr() = default;
  __host__ __device__ explicit device_ptr(__T *) {}
  template <class __U> __host__ __device__ device_ptr(const device_ptr<__U> &) {}
  __host__ __device__ __T *get() const { return nullptr; }
};
template <class __T> __host__ __device__ device_ptr<__T> device_pointer_cast(__T *) { return {}; }
template <class __T> __host__ __device__ __T *raw_pointer_cast(device_ptr<__T>) { return nullptr; }
template <class __T> __host__ __device__ __T *raw_pointer_cast(__T *__raw) { return __raw; }
template <class __T> device_ptr<__T> device_malloc(size_t) { return {}; }
template <class __T> void device_free(device_ptr<__T>) {}

#define __GPULINT_GENERATED(name)                                                                  \
  template <class __T = int> struct name : __iterator<name<__T>, __T> {                            \
    __host__ __device__ explicit name(__T = __T()) {}                                              \
  };                                                                                               \
  template <class __T = int> __host__ __device__ name<__T> make_##name(__T __value = __T()) {      \
    return name<__T>(__value);                                                                     \
  }
__GPULINT_GENERATED(counting_iterator)
__GPULINT_GENERATED(constant_iterator)
__GPULINT_GENERATED(discard_iterator)

template <class __Iterator> using __reference = decltype(*__any<__Iterator>());

template <class __Tuple> struct zip_iterator;
template <class... __I>
struct zip_iterator<tuple<__I...>>
    : __iterator<zip_iterator<tuple<__I...>>, tuple<__reference<__I>...>,
                 typename __system<__I...>::type> {
  __host__ __device__ tuple<__I...> get_iterator_tuple() const { return {}; }
};
template <class... __I>
__host__ __device__ zip_iterator<tuple<__I...>> make_zip_iterator(tuple<__I...>) { return {}; }
template <class... __I>
__host__ __device__ zip_iterator<tuple<__I...>> make_zip_iterator(__I...) { return {}; }

template <class __F, class __I, class __Result = decltype(__any<__F &>()(*__any<__I>()))>
struct transform_iterator
    : __iterator<transform_iterator<__F, __I>, __Result, typename __system<__I>::type> {
  mutable __F __function;
  __I __base;
  __host__ __device__ transform_iterator(__I __i, __F __f) : __function(__f), __base(__i) {}
  __host__ __device__ __Result operator*() const { return __function(*__base); }
};
template <class __I, class __F>
__host__ __device__ transform_iterator<__F, __I> make_transform_iterator(__I __i, __F __f) {
  return {__i, __f};
}

template <class __I, class __Index>
struct permutation_iterator
    : __iterator<permutation_iterator<__I, __Index>, __reference<__I>,
                 typename __system<__I>::type> {};
template <class __I, class __Index>
__host__ __device__ permutation_iterator<__I, __Index> make_permutation_iterator(__I, __Index) {
  return {};
}
template <class __I> __host__ __device__ ptrdiff_t distance(__I, __I) { return 0; }

// Containers, which are host-only.
template <class __T, class __Allocator = void> struct device_vector {
  using value_type = __T;
  using size_type = size_t;
  using iterator = device_ptr<__T>;
  using const_iterator = device_ptr<const __T>;
  template <class... __U> device_vector(const __U &...) {}
  device_vector(std::initializer_list<__T>) {}
  iterator begin() { return {}; }
  iterator end() { return {}; }
  iterator data() { return {}; }
  const_iterator begin() const { return {}; }
  const_iterator end() const { return {}; }
  const_iterator cbegin() const { return {}; }
  const_iterator cend() const { return {}; }
  const_iterator data() const { return {}; }
  __T &operator[](size_t) const { __builtin_unreachable(); }
  __T &front() const { __builtin_unreachable(); }
  __T &back() const { __builtin_unreachable(); }
  size_t size() const { return 0; }
  bool empty() const { return true; }
#define __GPULINT_CHANGES(name) template <class... __U> void name(const __U &...) {}
  __GPULINT_CHANGES(resize) __GPULINT_CHANGES(reserve) __GPULINT_CHANGES(clear)
  __GPULINT_CHANGES(assign) __GPULINT_CHANGES(push_back) __GPULINT_CHANGES(insert)
  __GPULINT_CHANGES(erase) __GPULINT_CHANGES(swap) __GPULINT_CHANGES(shrink_to_fit)
};
template <class __T, class __Allocator = void> struct host_vector : std::vector<__T> {
  using std::vector<__T>::vector;
  host_vector() = default;
  host_vector(const std::vector<__T> &) {}
  template <class __U> host_vector(const device_vector<__U> &) {}
};

// Random numbers.
inline namespace random {
struct default_random_engine {
  __host__ __device__ explicit default_random_engine(unsigned = 1);
  __host__ __device__ void seed(unsigned = 1), discard(unsigned long long);
  __host__ __device__ unsigned operator()();
};
using minstd_rand = default_random_engine;
#define __GPULINT_DISTRIBUTION(name, Default)                                                      \
  template <class __T = Default> struct name {                                                     \
    __host__ __device__ explicit name(__T = 0, __T = 1) {}                                         \
    template <class __Engine> __host__ __device__ __T operator()(__Engine &) { return 0; }         \
  };
__GPULINT_DISTRIBUTION(uniform_int_distribution, int)
__GPULINT_DISTRIBUTION(uniform_real_distribution, double)
__GPULINT_DISTRIBUTION(normal_distribution, double)
} // namespace random

struct system_error : std::runtime_error {};

} // namespace thrust
