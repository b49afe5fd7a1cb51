// nvcc finds some declarations that Clang does not. Code it accepts is complete and has no error.
// RUN: %check %s --targets nvcc
// RUN: %check %s --targets clang --checks=-host-call --prefix CLANG

// An operator is looked up again when its template is instantiated.
namespace numbers {
template <class T> struct Dual { T value; };
template <class T> Dual<T> operator+(const Dual<T> &a, const Dual<T> &) { return a; }
template <class T> Dual<T> operator*(const Dual<T> &a, const Dual<T> &) { return a; }
}
namespace solver {
using Real = numbers::Dual<float>;
template <class T> __host__ __device__ T sum(T a) { return a + a; }
template <class T> __host__ __device__ T square(T a) { return a * a; } // EXPECT: error host-call
namespace device_operators {
__host__ __device__ inline Real operator+(const Real &a, const Real &) { return a; }
}
using device_operators::operator+;
}
__global__ void step(solver::Real *v) { *v = solver::square(solver::sum(*v)); }

// A class may declare a kernel template as a friend without repeating __global__.
namespace detail {
template <class Owner> __global__ void peek(Owner owner, int *out) { *out = owner.secret; }
}
template <class T> class Vault {
  template <class Owner> friend void detail::peek(Owner, int *); // CLANG: error space-mismatch
  T secret;
};
void open(Vault<int> vault, int *out) { detail::peek<<<1, 1>>>(vault, out); }

// In the device pass, host code may reference an operator that is device-only in that pass.
namespace small {
struct Number {
  __host__ __device__ operator float() const { return 1; }
  __host__ __device__ operator int() const { return 1; }
};
#ifdef __CUDA_ARCH__
__device__ inline Number operator-(Number a, Number) { return a; }
#else
inline Number operator-(Number a, Number) { return a; }
#endif
}
small::Number gap(small::Number a) { return a - a; } // CLANG: error ambiguous-overload
