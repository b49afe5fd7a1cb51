// RUN: %check %s --checks layout-mismatch --targets all --accepted-by hipcc,nvcc
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define ON_DEVICE 1
#else
#define ON_DEVICE 0
#endif

struct Filter {
#if !ON_DEVICE // EXPECT: note depends on this condition
  const char *label; // EXPECT: note 'label' as declared in the host pass
#endif
  float gain;
};
struct Swapped {
#ifdef __CUDA_ARCH__
  int width, height;
#else
  int height, width;
#endif
};
template <class T> struct Wrapper { T inner; };
struct Retyped {
#if ON_DEVICE
  float storage;
#else
  unsigned storage;
#endif
};

__global__ void byValue(Filter f) {} // EXPECT: error layout-mismatch [nvcc,hipcc,clang] 16 bytes on the host and 4
__global__ void byPointer(Filter *f) {} // EXPECT: warning layout-mismatch points to
__global__ void reordered(Swapped s) {} // EXPECT: error layout-mismatch [nvcc,clang] different offset or size
template <class T> __global__ void generic(T value) {} // EXPECT: error layout-mismatch Wrapper<Filter>
__global__ void clean(Retyped r, float *v) {}

void run() {
  generic<<<1, 1>>>(Wrapper<Filter>());
  generic<<<1, 1>>>(Wrapper<Retyped>());
}
