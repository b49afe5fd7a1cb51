// RUN: %check %s --checks 'cl-*' --unchanged -- -cl-single-precision-constant
__kernel void fade(__global float *v) { v[0] = pow(v[0], 2.2) * 0.6; }
