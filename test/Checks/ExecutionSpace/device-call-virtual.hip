// Clang does not diagnose a host-device function reached through a vtable, so it is only a risk.
// RUN: %check %s --checks device-call --accepted-by hipcc
// RUN: %check %s --checks device-call --rejected-by hipcc --prefix DIRECT -- -DCALLED
#include <hip/hip_runtime.h>

__device__ inline bool is_unit(float v) { return v == 1; }

template <class T> __host__ __device__ bool select(T v) {
  // DIRECT+1: error device-call [hipcc]
  return is_unit(v); // EXPECT: warning device-call [hipcc]
}

template <class T> struct Case {
  virtual bool run(T v) { return select(v); }
};
void* make() { return new Case<float>; }

#ifdef CALLED
bool direct(float v) { return select(v); }
#endif
