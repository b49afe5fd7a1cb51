// RUN: %check %s --checks 'cl-*' --rejected-by opencl --unchanged

__local int everyone; // EXPECT: error cl-local-scope file scope
static float first(const float *p) { return p[0]; }
static int helper(int x) {
  __local int scratch[4]; // EXPECT: error cl-local-scope not a kernel
  return x;
}

__kernel void mixed(__global float *v, __global uint *u, int n) {
  float own[2] = {1, 2};
  v[0] = first(own) + first(v); // EXPECT: error cl-address-space
  v[1] = *(float *)(v + 2); // EXPECT: error cl-address-space
  u[0] = max(u[0], n); // EXPECT: error cl-ambiguous-builtin
  u[1] = max(u[1], -1); // EXPECT: error cl-ambiguous-builtin
  if (n) {
    __local int own[4]; // EXPECT: error cl-local-scope
  }
  if (n) {
    typedef short cell;
    __local cell cells[4]; // EXPECT: error cl-local-scope
  }
}

__kernel void negate_unsigned(__global long *v) {
  v[0] = min(v[0], -1u); // EXPECT: error cl-ambiguous-builtin
}
