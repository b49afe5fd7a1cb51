// An implicit virtual destructor is device code if device code constructs its class.
// RUN: %check %s --checks host-call --targets nvcc
void release();
struct Shape { __host__ __device__ virtual ~Shape() {} };
struct Handle { ~Handle() { release(); } };
struct Square : Shape {
  Handle handle; // EXPECT: error host-call
};
__global__ void kernel(Shape **shape) { *shape = new Square; delete *shape; }
