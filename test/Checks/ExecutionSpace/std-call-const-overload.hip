// Before C++17 only the const std::array::operator[] is constexpr, so Clang selects it on the device.
// RUN: %check %s --checks std-call --rejected-by hipcc -- -std=c++14
#include <hip/hip_runtime.h>
#include <array>
__global__ void read(int *out, std::array<int, 2> values) { *out = values[0]; }
__global__ void write(std::array<int, 2> values) { values[0] = 1; } // EXPECT: error std-call [hipcc]
