#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <limits>
#include <utility>

template <class T> __host__ __device__ void numbers(T a, T b, T c, double *out) {
  out[0] = std::min(a, b);
  out[1] = std::max(a, b);
  out[2] = 2 * std::max(a, b);
  out[3] = c < b ? 0 : std::clamp(a, b, c);

  T row[3] = {a, b, c};
  int i = 0;
  out[5] = std::max(row[i], c);

  out[8] = std::equal_to<T>()(a, b) + 2 * std::less<T>()(a, b) + 4 * std::greater_equal<>()(a, b);
  out[9] = std::minus<T>()(a, b - c) * 2;
  out[10] = std::multiplies<T>()(a + b, c);

  std::swap(a, b);
  i = 0;
  if (a < c)
    std::swap(row[i++], row[2]);
  else
    i = 7;
  out[11] = a;
  out[12] = b;
  out[13] = row[0];
  out[14] = row[2];
  out[15] = i;
}

__host__ __device__ void others(int a, int b, float f, double *out) {
  out[0] = std::numeric_limits<float>::max();
  out[1] = -std::numeric_limits<float>::lowest();
  out[2] = std::numeric_limits<double>::min();
  out[3] = std::numeric_limits<float>::epsilon();
  out[4] = std::numeric_limits<float>::infinity();
  out[5] = std::numeric_limits<int>::min() / 2;
  out[6] = std::numeric_limits<unsigned long>::max();
  out[7] = std::max<double>(a, f);

  out[8] = std::sqrt(a);
  out[9] = std::fmax(f, a);
  out[10] = std::isnan(a);
  out[11] = sqrt(b);

  int *cell = static_cast<int *>(std::malloc(4));
  *cell = a;
  out[12] = *cell;
  std::free(cell);
}

#ifndef ON_HOST
__global__ void kernel(int *v, float *f, double *out) {
  numbers(v[0], v[1], v[2], out);
  numbers(f[0], f[1], f[2], out);
  others(v[0], v[1], f[0], out);
  v[3] = std::min(v[0], v[1]);
}
#endif
