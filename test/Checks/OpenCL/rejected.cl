// Address spaces, ambiguous calls and local scope: Clang rejects these before the fix, not after.
// RUN: %check %s --checks 'cl-*' --rejected-by opencl --fix -- -cl-std=CL1.2

static float first(const float *p);
// FIXED: static float first(__global const float *p);
static float inner(float *p) { return *p; }
// FIXED: static float inner(__local float *p)
static float outer(float *p) { return inner(p); }
// FIXED: static float outer(__local float *p)
static float first(const float *p) { return p[0]; }
// FIXED: static float first(__global const float *p) {

__kernel void spaces(__global float *v, __local float *shared) {
  v[0] = first(v + 1); // EXPECT: error cl-address-space a __global pointer is assigned to 'p'
  v[1] = outer(shared); // EXPECT: error cl-address-space
  float *row = v + 4; // EXPECT: error cl-address-space
  // FIXED: __global float *row = v + 4;
  row[0] = 1;
}

__kernel void calls(__global uint *u, __global float *f, __global long *l, __global uchar *c) {
  u[0] = max(u[0], 1); // EXPECT: error cl-ambiguous-builtin (uint, int)
  // FIXED: max(u[0], 1u)
  f[0] = clamp(f[0], -1, 1); // EXPECT: error cl-ambiguous-builtin
  // FIXED: clamp(f[0], -1.0f, 1.0f)
  l[0] = min(l[0], 7); // EXPECT: error cl-ambiguous-builtin
  // FIXED: min(l[0], 7L)
  c[0] = min(c[0], 200); // EXPECT: error cl-ambiguous-builtin
  // FIXED: min(c[0], (uchar)200)
  u[1] = min(get_global_id(0), 3); // EXPECT: error cl-ambiguous-builtin
  // FIXED: min(get_global_id(0), (size_t)3)
  f[1] = sqrt(2); // EXPECT: error cl-ambiguous-builtin
  // FIXED: sqrt(2.0f)
}

__kernel void nested(__global int *v) {
  // FIXED: {{^}}  __local int ring[16];
  // FIXED-NEXT: {{^}}  #pragma unroll
  #pragma unroll
  for (int k = 0; k < 2; k++) {
    __local int ring[16]; // EXPECT: error cl-local-scope a nested block
    __local int *mine = &ring[k];
    *mine = v[k];
  }
}
