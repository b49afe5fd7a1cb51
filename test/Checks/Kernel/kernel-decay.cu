// RUN: %check %s --checks kernel-decay --targets all --rejected-by hipcc,nvcc --fix
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
template <class... Args, class Kernel = void (*)(Args...)>
void start(Kernel kernel, int threads, Args... args) { kernel<<<1, threads>>>(args...); }
template <class... Args> void exact(void (*kernel)(Args...), Args... args) { kernel<<<1, 1>>>(args...); }

template <class T> __global__ void copyOne(const T *from, T *to) { *to = *from; }
template <int N, class T> __global__ void spread(const T *from, T *to) { to[N] = *from; }
template <class T> __global__ void put(T *to, T v) { *to = v; }
__global__ void scale(float *v, float by = 2.f, long step = 1) { v[step] *= by; }
__global__ void fill(float *v, long n) { v[n] = 0; }
using Real = float;
__global__ void store(Real *v, Real value) { *v = value; }

void faulty(float *a, float *b) {
  start(copyOne, 1, a, b); // EXPECT: error kernel-decay [nvcc,hipcc,clang] cannot deduce
  // FIXED: start(copyOne<float>, 1, a, b);
  start(&spread<3>, 1, a, b); // EXPECT: error kernel-decay
  // FIXED: start(&spread<3, float>, 1, a, b);
  start(scale, 1, a); // EXPECT: error kernel-decay default arguments
  // FIXED: start(scale, 1, a, 2.f, static_cast<long>(1));
  exact(scale, a, 3.f); // EXPECT: error kernel-decay default arguments
  exact(fill, a, 4); // EXPECT: error kernel-decay convert its arguments
  // FIXED: exact(fill, a, static_cast<long>(4));
  exact(store, a, 0.5); // EXPECT: error kernel-decay convert its arguments
  // FIXED: exact(store, a, static_cast<Real>(0.5));
}

void clean(float *a, float *b) {
  start(put, 1, a, 2.f);
  start(copyOne<float>, 1, a, b);
  start(fill, 1, a, 4);
  copyOne<<<1, 1>>>(a, b);
  scale<<<1, 1>>>(a);
}
