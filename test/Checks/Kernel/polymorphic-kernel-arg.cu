// RUN: %check %s --checks polymorphic-kernel-arg --targets all --accepted-by hipcc
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

struct Shape {
  float scale;
  __host__ __device__ virtual float area() const { return scale; }
};
struct Scene { Shape shapes[2]; };
__device__ float measure(const Shape& shape) { return shape.area(); } // EXPECT: note uses the virtual table

__global__ void value(Shape shape, float* out) { *out = measure(shape); } // EXPECT: error polymorphic-kernel-arg
__global__ void member(Scene scene, float* out) { *out = measure(scene.shapes[0]); } // EXPECT: error polymorphic-kernel-arg
__global__ void data_only(Shape shape, float* out) { *out = shape.scale; } // EXPECT: warning polymorphic-kernel-arg
__global__ void pointer(Shape* shape, float* out) { *out = shape->area(); } // EXPECT: warning polymorphic-kernel-arg

__global__ void unknown(Shape* shape, float* out) { *out = shape->area(); }
__global__ void local(float* out) { *out = measure(Shape()); }
void run(Shape* from_device, float* out) {
  Shape* shape = new Shape; // EXPECT: note created on the host
  pointer<<<1, 1>>>(shape, out);
  unknown<<<1, 1>>>(from_device, out);
}
