// The instantiation that the kernel uses is not the first, and still cannot run on the device.
// RUN: %exits 1 gpulint %s | FileCheck %s --implicit-check-not=fix:
// CHECK: cannot be annotated
#include <iostream>
template <class T> T logged(T value) { std::cout << "seen"; return value; }
int first() { return logged(1); }
__global__ void second(float* v) { *v = logged(*v); }
