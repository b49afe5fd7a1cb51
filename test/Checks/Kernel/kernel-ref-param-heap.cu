// RUN: %check %s --checks kernel-ref-param --targets nvcc
struct Ramp { float start; };
__global__ void on_heap(const Ramp& ramp, float* out) { *out = ramp.start; } // EXPECT: error kernel-ref-param
__global__ void reassigned(const Ramp& ramp, float* out) { *out = ramp.start; } // EXPECT: warning kernel-ref-param
void launch(float* out) {
  Ramp* ramp = new Ramp{1};
  on_heap<<<1, 1>>>(*ramp, out);
  Ramp* managed = new Ramp{1};
  cudaMallocManaged(&managed, sizeof(Ramp));
  reassigned<<<1, 1>>>(*managed, out);
}
