// Later instantiations of a host template omit each non-dependent `<<` that the first one contains.
// RUN: %check %s --checks device-call,host-call -- -std=c++17
// RUN: %exits 1 gpulint %s --no-cache -v -- -std=c++17 2>&1 | grep 'optimization stream-elision: [1-9]'
#include <iostream>

int on_host();
template <class T> __global__ void unconditional(T* v) { *v = on_host(); } // EXPECT: error host-call
template <class T> __global__ void conditional(T* v) { *v = on_host(); } // EXPECT: error host-call
template <class T> __global__ void typed(T* v) { *v = T::make(); } // EXPECT: error host-call 'Late::make'
template <class T> int launch_unconditional() { unconditional<<<1, 1>>>((T*)nullptr); return 0; }
template <class T> int launch_conditional() { conditional<<<1, 1>>>((T*)nullptr); return 0; }
template <class T> int launch_typed() { typed<<<1, 1>>>((T*)nullptr); return 0; }

struct Early { __device__ static Early make() { return {}; } };
struct Late { static Late make() { return {}; } char wide[2]; };

template <class T> std::ostream& report(int code) {
  std::cout << "code " << code << launch_unconditional<int>() << std::endl;
  std::cout << "typed " << launch_typed<T>();
  if constexpr (sizeof(T) == 2)
    std::cout << launch_conditional<int>();
  return std::cout << "done";
}
void run() { report<Early>(0) << report<Late>(1).good(); }
