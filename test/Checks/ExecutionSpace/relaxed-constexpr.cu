// With --expt-relaxed-constexpr, nvcc drops a host call in a constexpr function without a diagnostic.
// RUN: %check %s --checks host-call,std-call --targets nvcc --accepted-by nvcc -- -std=c++20 --expt-relaxed-constexpr
#include <algorithm>
#include <array>
#include <bit>
#include <complex>

inline float get_scale() { return 2; }
void report_failure();
template <class T> constexpr T scale(T value) {
  if (value < 0)
    report_failure(); // EXPECT: warning host-call
  return value * get_scale(); // EXPECT: error host-call [nvcc]
}
__global__ void scale_first(float *v) { *v = scale(*v); }

__global__ void copy_values(const int *source, int *destination, int count) {
  std::copy(source, source + count, destination); // EXPECT: error std-call [nvcc] 'std::copy'
  std::fill(destination, destination + count, 0);
}

__global__ void copy_again(const int *source, int *destination) {
  std::copy(source, source + 2, destination); // EXPECT: error std-call [nvcc] 'std::copy'
}
__global__ void library_bodies(int *v, std::complex<float> *z, std::array<int, 2> values) {
  v[0] = *std::next(v, 2); // EXPECT: error std-call [nvcc] 'std::next'
  v[1] = std::countr_zero(unsigned(v[1])); // EXPECT: error std-call [nvcc] 'std::countr_zero'
  v[2] = std::popcount(unsigned(v[2]));
  v[3] = values.at(v[3]); // EXPECT: warning std-call
  z[0] = z[1] * z[2]; // EXPECT: error std-call [nvcc] 'std::operator*'
}
