// RUN: %check %s --checks ambiguous-overload --targets all --accepted-by hipcc --fix
//--- leak.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
#include <cmath>
#include "dual.h"
#include "guarded.h"

struct Phasor {
  __host__ __device__ Phasor() : re(0) {}
  __host__ __device__ Phasor(float r) : re(r) {} // EXPECT: note not explicit
  __host__ __device__ Phasor(int r, int i = 0) : re(r + i) {}
  float re;
};
// FIXED: __host__ __device__ Phasor() :
// FIXED: explicit Phasor(float r)
// FIXED: explicit Phasor(int r
inline float abs(const Phasor &z) { return z.re; } // EXPECT: error ambiguous-overload [gcc5] implicit conversion
Phasor direct() {
  Phasor p(1.f);
  return Phasor(p.re);
}

struct Sealed { explicit Sealed(float) {} };
inline float abs(Sealed) { return 0; }
template <class T> struct Box { Box(T) {} };
template <class T> T abs(const Box<T> &);
namespace own {
struct Loose { Loose(float) {} };
inline float abs(Loose) { return 0; }
}

#include <cstdlib>
struct Late { Late(double) {} };
inline double abs(Late) { return 0; }

//--- dual.h
struct Dual { Dual(double) {} };
inline double abs(Dual) { return 0; } // EXPECT: error ambiguous-overload [gcc5]
// FIXED: #include <cstdlib>
// FIXED: struct Dual { Dual(double)

//--- guarded.h
#if 0
#endif
struct Strict { explicit Strict(double) {} };
inline double abs(Strict) { return 0; }

//--- calls.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
#include <cstdlib>
// FIXED: #include <cmath>
bool closeEnough(double a, double b) {
  return std::abs(a - b) < 1e-9; // EXPECT: error ambiguous-overload [gcc5] no <cmath>
}
int steps(int n) { return std::abs(n); }
__global__ void magnitude(float *v) { *v = std::abs(*v); }

//--- classify.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
#include <cmath>
using std::isinf; // EXPECT: error ambiguous-overload [gcc5] global 'using std::isinf'
// FIXED-NOT: {{^}}using std::isinf
bool huge(double v) { return isinf(v); }
// FIXED: bool huge(double v) { using std::isinf; return isinf(v); }
bool is_finite(double v) {
  return !isinf(v);
}
// FIXED: bool is_finite(double v) {
// FIXED-NEXT: {{^}}  using std::isinf;
// FIXED-NEXT: return !isinf(v);
bool local(double v) {
  using std::isnan;
  return isnan(v);
}
using namespace std;
bool bad(double v) { return isnan(v); } // EXPECT: error ambiguous-overload [gcc5] 'isnan' of a double
// FIXED: bool bad(double v) { return std::isnan(v); }
bool fine(float f, double d) { return isnan(f) || std::isnan(d) || isfinite(d); }
