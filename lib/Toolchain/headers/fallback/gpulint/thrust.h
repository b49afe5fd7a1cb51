// Stubs for Thrust's algorithms. They compute nothing: each calls the project's functors once, from
// a kernel if the real algorithm would, so that the call graph reaches them in the correct
// execution space.
#pragma once

#include "thrust_types.h"

namespace thrust {

#if defined(__CUDA__) || defined(__HIP__)
constexpr bool __gpu = true;
#else
constexpr bool __gpu = false;
#endif

struct __policy {};
struct __host_policy : __policy {};
struct __device_policy : __policy, __runs_on_device {
  template <class __Stream> __host__ __device__ __device_policy on(__Stream) const { return {}; }
  template <class __Allocator> __device_policy operator()(__Allocator &&) const { return {}; }
};
constexpr __host_policy host{}, seq{};
constexpr __device_policy device{};
namespace cuda {
constexpr __device_policy par{}, par_nosync{};
}
namespace hip = cuda;

/// The type of an algorithm's argument, indexed from after the execution policy; int if omitted.
template <size_t __i, class... __T>
using __argument = __type_pack_element<__i, __T..., int, int, int, int, int, int, int, int>;

/// The value passed to a functor for an argument: an iterator's element, otherwise the argument.
template <class __T>
__host__ __device__ auto __element(__T &__at, int) -> decltype(*__at) { return *__at; }
template <class __T> __host__ __device__ __T &__element(__T &__value, long) { return __value; }

template <class __F, class... __T>
__host__ __device__ auto __call(int, __F &__function, __T &...__at)
    -> decltype(void(__function(thrust::__element(__at, 0)...))) {
  __function(thrust::__element(__at, 0)...);
}
template <class __F, class... __T> __host__ __device__ void __call(long, __F &, __T &...) {}

/// Calls the argument at index `__functor`, if it is a functor, with the arguments at `__operands`.
template <size_t __functor, size_t... __operands> struct __calls {
  template <class... __T> __host__ __device__ static int __run() {
    thrust::__call(0, __any<__argument<__functor, __T...> &>(),
                   __any<__argument<__operands, __T...> &>()...);
    return 0;
  }
};

template <class __Algorithm, class... __T> __global__ void kernel(__T...) {
  __Algorithm::template __run<__T...>();
}

template <class... __Calls> struct __algorithm {
  template <class... __T> __host__ __device__ static void __run() {
    int __done[] = {0, __Calls::template __run<__T...>()...};
  }
  template <class... __T> static void __start(__runs_on_host, __T &...) { __run<__T...>(); }
  template <class... __T> static void __start(__runs_on_device, __T &...__arguments) {
#if defined(__CUDA__) || defined(__HIP__)
    kernel<__algorithm><<<1, 1>>>(__arguments...);
#endif
  }
};

// Without an execution policy, the iterators determine the execution space. Device code may call
// the overload with a policy.
#define __GPULINT_ALGORITHM(name, Result, ...)                                                     \
  template <class... __T, __gpulint::If<!__is_base_of(__policy, __argument<0, __T...>)> = 0>       \
  Result name(__T... __arguments) {                                                                \
    __algorithm<__VA_ARGS__>::__start(typename __system<__T...>::type(), __arguments...);          \
    __builtin_unreachable();                                                                       \
  }                                                                                                \
  template <class __P, class... __T, __gpulint::If<__is_base_of(__policy, __P)> = 0>               \
  Result name(const __P &, __T... __arguments) {                                                   \
    __algorithm<__VA_ARGS__>::__start(typename __system<__P>::type(), __arguments...);             \
    __builtin_unreachable();                                                                       \
  }                                                                                                \
  template <class __P, class... __T, __gpulint::If<__is_base_of(__policy, __P) && __gpu> = 0>      \
  __device__ Result name(const __P &, __T...) {                                                    \
    __algorithm<__VA_ARGS__>::__run<__T...>();                                                     \
    __builtin_unreachable();                                                                       \
  }

// Return types: an argument's type, a pair of them, or the type of the output argument, which
// precedes an optional functor.
template <class __T> using __is_iterator = decltype(void(*__any<__T &>()));
template <class __Early, class __Late, class = void> struct __later { using type = __Early; };
template <class __Early, class __Late> struct __later<__Early, __Late, __is_iterator<__Late>> {
  using type = typename std::conditional<__is_function(__remove_pointer(__Late)), __Early,
                                         __Late>::type;
};
template <size_t __i, class... __T>
using __output = typename __later<__argument<__i, __T...>, __argument<__i + 1, __T...>>::type;
template <size_t __i, size_t __j, class... __T>
using __two = pair<__argument<__i, __T...>, __argument<__j, __T...>>;
template <class... __T>
using __sum = typename std::conditional<(sizeof...(__T) > 2), __argument<2, __T...>,
                                        __decay(__reference<__argument<0, __T...>>)>::type;
#define __GPULINT_AT(i) __argument<i, __T...>
#define __GPULINT_OUT(i) __output<i, __T...>
#define __GPULINT_TWO(i, j) __two<i, j, __T...>

__GPULINT_ALGORITHM(for_each, __GPULINT_AT(0), __calls<2, 0>)
__GPULINT_ALGORITHM(for_each_n, __GPULINT_AT(0), __calls<2, 0>)
__GPULINT_ALGORITHM(transform, __GPULINT_OUT(2), __calls<3, 0>, __calls<4, 0, 2>)
__GPULINT_ALGORITHM(transform_if, __GPULINT_OUT(2), __calls<3, 0>, __calls<4, 0>, __calls<5, 2>)
__GPULINT_ALGORITHM(generate, void, __calls<2>)
__GPULINT_ALGORITHM(tabulate, void, __calls<2, 7>)
__GPULINT_ALGORITHM(fill, void)
__GPULINT_ALGORITHM(fill_n, __GPULINT_AT(0))
__GPULINT_ALGORITHM(sequence, void)
__GPULINT_ALGORITHM(reverse, void)
__GPULINT_ALGORITHM(replace, void)
__GPULINT_ALGORITHM(replace_if, void, __calls<2, 0>, __calls<3, 2>)
__GPULINT_ALGORITHM(copy, __GPULINT_AT(2))
__GPULINT_ALGORITHM(copy_n, __GPULINT_AT(2))
__GPULINT_ALGORITHM(copy_if, __GPULINT_OUT(2), __calls<3, 0>, __calls<4, 2>)
__GPULINT_ALGORITHM(gather, __GPULINT_AT(3))
__GPULINT_ALGORITHM(scatter, void)
__GPULINT_ALGORITHM(remove, __GPULINT_AT(0))
__GPULINT_ALGORITHM(remove_if, __GPULINT_AT(0), __calls<2, 0>, __calls<3, 2>)
__GPULINT_ALGORITHM(partition, __GPULINT_AT(0), __calls<2, 0>, __calls<3, 2>)
__GPULINT_ALGORITHM(unique, __GPULINT_AT(0), __calls<2, 0, 0>)
__GPULINT_ALGORITHM(unique_by_key, __GPULINT_TWO(0, 2), __calls<3, 0, 0>)
__GPULINT_ALGORITHM(unique_by_key_copy, __GPULINT_TWO(3, 4), __calls<5, 0, 0>)
__GPULINT_ALGORITHM(reduce, __sum<__T...>, __calls<3, 2, 0>)
__GPULINT_ALGORITHM(reduce_by_key, __GPULINT_TWO(3, 4), __calls<5, 0, 0>, __calls<6, 2, 2>)
__GPULINT_ALGORITHM(transform_reduce, __GPULINT_AT(3), __calls<2, 0>, __calls<4, 3, 3>)
__GPULINT_ALGORITHM(inner_product, __GPULINT_AT(3), __calls<4, 3, 3>, __calls<5, 0, 2>)
__GPULINT_ALGORITHM(inclusive_scan, __GPULINT_AT(2), __calls<3, 0, 0>, __calls<4, 3, 0>)
__GPULINT_ALGORITHM(exclusive_scan, __GPULINT_AT(2), __calls<4, 3, 0>)
__GPULINT_ALGORITHM(inclusive_scan_by_key, __GPULINT_AT(3), __calls<4, 0, 0>, __calls<5, 2, 2>)
__GPULINT_ALGORITHM(exclusive_scan_by_key, __GPULINT_AT(3), __calls<5, 0, 0>, __calls<6, 2, 2>)
__GPULINT_ALGORITHM(adjacent_difference, __GPULINT_AT(2), __calls<3, 0, 0>)
__GPULINT_ALGORITHM(sort, void, __calls<2, 0, 0>)
__GPULINT_ALGORITHM(stable_sort, void, __calls<2, 0, 0>)
__GPULINT_ALGORITHM(sort_by_key, void, __calls<3, 0, 0>)
__GPULINT_ALGORITHM(stable_sort_by_key, void, __calls<3, 0, 0>)
__GPULINT_ALGORITHM(is_sorted, bool, __calls<2, 0, 0>)
__GPULINT_ALGORITHM(lower_bound, __GPULINT_AT(0), __calls<3, 0, 2>, __calls<5, 0, 2>)
__GPULINT_ALGORITHM(upper_bound, __GPULINT_AT(0), __calls<3, 2, 0>, __calls<5, 2, 0>)
__GPULINT_ALGORITHM(min_element, __GPULINT_AT(0), __calls<2, 0, 0>)
__GPULINT_ALGORITHM(max_element, __GPULINT_AT(0), __calls<2, 0, 0>)
__GPULINT_ALGORITHM(minmax_element, __GPULINT_TWO(0, 0), __calls<2, 0, 0>)
__GPULINT_ALGORITHM(find, __GPULINT_AT(0))
__GPULINT_ALGORITHM(find_if, __GPULINT_AT(0), __calls<2, 0>)
__GPULINT_ALGORITHM(count, ptrdiff_t)
__GPULINT_ALGORITHM(count_if, ptrdiff_t, __calls<2, 0>)
__GPULINT_ALGORITHM(equal, bool, __calls<3, 0, 2>)
__GPULINT_ALGORITHM(all_of, bool, __calls<2, 0>)
__GPULINT_ALGORITHM(any_of, bool, __calls<2, 0>)
__GPULINT_ALGORITHM(none_of, bool, __calls<2, 0>)

} // namespace thrust
