// Helpers for declaring many functions and constants concisely.
#pragma once

namespace __gpulint {
/// Declares several functions of one type at once: `Function<float(float)> sinf, cosf;`.
template <class __Type> using Function = __Type;

template <bool, class __Type = int> struct EnableIf {};
template <class __Type> struct EnableIf<true, __Type> {
  using type = __Type;
};
template <bool __condition, class __Type = int>
using If = typename EnableIf<__condition, __Type>::type;
/// A parameter type in a non-deduced context.
template <class __Type> using Given = If<true, __Type>;
} // namespace __gpulint

#define __GPULINT_HOST(...) __gpulint::Function<__VA_ARGS__>
#define __GPULINT_DEVICE(...) __device__ __gpulint::Function<__VA_ARGS__>
#define __GPULINT_BOTH(...) __host__ __device__ __gpulint::Function<__VA_ARGS__>

#define __GPULINT_JOIN(a, b) __GPULINT_JOIN_(a, b)
#define __GPULINT_JOIN_(a, b) a##b

/// `__GPULINT_EACH(cudaMemcpy, 2D, 3D)` expands to `cudaMemcpy2D, cudaMemcpy3D`. Accepts up to 24
/// suffixes; the first may be empty.
#define __GPULINT_EACH(stem, ...) __GPULINT_EACH1(stem, __VA_ARGS__)
#define __GPULINT_EACH1(s, a, ...) s##a __VA_OPT__(, __GPULINT_EACH2(s, __VA_ARGS__))
#define __GPULINT_EACH2(s, a, ...) s##a __VA_OPT__(, __GPULINT_EACH3(s, __VA_ARGS__))
#define __GPULINT_EACH3(s, a, ...) s##a __VA_OPT__(, __GPULINT_EACH4(s, __VA_ARGS__))
#define __GPULINT_EACH4(s, a, ...) s##a __VA_OPT__(, __GPULINT_EACH5(s, __VA_ARGS__))
#define __GPULINT_EACH5(s, a, ...) s##a __VA_OPT__(, __GPULINT_EACH6(s, __VA_ARGS__))
#define __GPULINT_EACH6(s, a, ...) s##a __VA_OPT__(, __GPULINT_EACH7(s, __VA_ARGS__))
#define __GPULINT_EACH7(s, a, ...) s##a __VA_OPT__(, __GPULINT_EACH8(s, __VA_ARGS__))
#define __GPULINT_EACH8(s, a, ...) s##a __VA_OPT__(, __GPULINT_EACH9(s, __VA_ARGS__))
#define __GPULINT_EACH9(s, a, ...) s##a __VA_OPT__(, __GPULINT_EACH10(s, __VA_ARGS__))
#define __GPULINT_EACH10(s, a, ...) s##a __VA_OPT__(, __GPULINT_EACH11(s, __VA_ARGS__))
#define __GPULINT_EACH11(s, a, ...) s##a __VA_OPT__(, __GPULINT_EACH12(s, __VA_ARGS__))
#define __GPULINT_EACH12(s, a, ...) s##a __VA_OPT__(, __GPULINT_EACH13(s, __VA_ARGS__))
#define __GPULINT_EACH13(s, a, ...) s##a __VA_OPT__(, __GPULINT_EACH14(s, __VA_ARGS__))
#define __GPULINT_EACH14(s, a, ...) s##a __VA_OPT__(, __GPULINT_EACH15(s, __VA_ARGS__))
#define __GPULINT_EACH15(s, a, ...) s##a __VA_OPT__(, __GPULINT_EACH16(s, __VA_ARGS__))
#define __GPULINT_EACH16(s, a, ...) s##a __VA_OPT__(, __GPULINT_EACH17(s, __VA_ARGS__))
#define __GPULINT_EACH17(s, a, ...) s##a __VA_OPT__(, __GPULINT_EACH18(s, __VA_ARGS__))
#define __GPULINT_EACH18(s, a, ...) s##a __VA_OPT__(, __GPULINT_EACH19(s, __VA_ARGS__))
#define __GPULINT_EACH19(s, a, ...) s##a __VA_OPT__(, __GPULINT_EACH20(s, __VA_ARGS__))
#define __GPULINT_EACH20(s, a, ...) s##a __VA_OPT__(, __GPULINT_EACH21(s, __VA_ARGS__))
#define __GPULINT_EACH21(s, a, ...) s##a __VA_OPT__(, __GPULINT_EACH22(s, __VA_ARGS__))
#define __GPULINT_EACH22(s, a, ...) s##a __VA_OPT__(, __GPULINT_EACH23(s, __VA_ARGS__))
#define __GPULINT_EACH23(s, a, ...) s##a __VA_OPT__(, __GPULINT_EACH24(s, __VA_ARGS__))
#define __GPULINT_EACH24(s, a) s##a

/// The four rounding modes of a conversion or an operation.
#define __GPULINT_ROUNDED(stem) __GPULINT_EACH(stem, _rn, _rz, _ru, _rd)
