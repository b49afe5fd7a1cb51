// nvcc finds an operator that a later using-declaration introduces.
// RUN: %check %s --checks std-call,host-call --targets nvcc --accepted-by nvcc -- -std=c++17
#include <complex>

namespace maths {
template <class T> __host__ __device__ T negated(const T& x) { return -x; }
namespace device {
__host__ __device__ inline std::complex<float> operator-(const std::complex<float>& z) { return z; }
} // namespace device
using device::operator-;
} // namespace maths

__global__ void negate(std::complex<float>* z) { maths::negated(*z); }
