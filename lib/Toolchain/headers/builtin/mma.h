// Warp matrix functions. HIP has none under these names.
#pragma once

#include <gpulint/bfloat16.h>

namespace nvcuda {
#ifdef __GPULINT_CUDA_LIBRARIES
inline namespace __cuda_only {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };
namespace precision {
struct tf32;
}

/// The storage type of a fragment's elements; tf32 is stored as float.
template <class __T> struct __element { using type = __T; };
template <> struct __element<precision::tf32> { using type = float; };

template <class __Use, int __m, int __n, int __k, class __T, class __Layout = void>
struct fragment {
  using element_type = __T;
  using storage_element_type = typename __element<__T>::type;
  enum {
    num_elements = __is_same(__Use, accumulator) ? __m * __n / 32
                   : __is_same(__T, __half)      ? 16
                   : (__is_same(__Use, matrix_a) ? __m : __n) * __k / 32,
    num_storage_elements = num_elements,
  };
  storage_element_type x[num_elements];
};

template <class __Fragment>
__device__ void fill_fragment(__Fragment &, const typename __Fragment::storage_element_type &);
template <class __Fragment>
__device__ void load_matrix_sync(__Fragment &, const typename __Fragment::storage_element_type *,
                                 unsigned, layout_t = mem_row_major);
template <class __Fragment>
__device__ void store_matrix_sync(typename __Fragment::storage_element_type *, const __Fragment &,
                                  unsigned, layout_t);
template <class __D, class __A, class __B, class __C>
__device__ void mma_sync(__D &, const __A &, const __B &, const __C &, bool = false);
__device__ float __float_to_tf32(float);

} // namespace wmma
} // namespace __cuda_only
#endif
} // namespace nvcuda
