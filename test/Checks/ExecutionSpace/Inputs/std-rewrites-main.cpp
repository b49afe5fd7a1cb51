// Prints the exact results of kernel.cu's functions for every combination of boundary values.
#define ON_HOST
#define __host__
#define __device__
#include "kernel.cu"

#include <climits>
#include <cstdio>

namespace {

template <class Function> void print(Function function) {
  double out[16] = {};
  function(out);
  for (double value : out)
    std::printf("%a ", std::isnan(value) ? NAN : value);
  std::puts("");
}

template <class T> void mix(std::initializer_list<T> values) {
  for (T a : values)
    for (T b : values)
      for (T c : values)
        print([&](double *out) { numbers(a, b, c, out); });
}

} // namespace

int main() {
  const auto integers = {0, 1, -1, 16777217, INT_MIN, INT_MAX};
  const auto floats = {0.0F, -0.0F, 1.5F, -1.5F, 1e-45F, 3e38F, INFINITY, -INFINITY, NAN};
  mix(integers);
  mix(floats);
  for (int a : integers)
    for (int b : integers)
      for (float f : floats)
        print([&](double *out) { others(a, b, f, out); });
}
