// nvcc allows a definition to omit the qualifiers, and its body is still device code.
// RUN: %check %s --targets nvcc

float read_scale();
struct Vector {
  float x;
  __host__ __device__ float length() const;
  __host__ __device__ float scaled() const;
};
float Vector::length() const { return x; }
float Vector::scaled() const { return x * read_scale(); } // EXPECT: error host-call [nvcc]
__global__ void measure(Vector v, float* out) { *out = v.length() + v.scaled(); }
