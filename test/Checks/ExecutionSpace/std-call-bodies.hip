// A constexpr library function is rejected if its body needs something that the device lacks.
// RUN: %check %s --checks std-call --only builtin.hip --rejected-by hipcc -- -std=c++17
// RUN: %check %s --checks std-call --only assertions.hip --prefix NONE --accepted-by hipcc -- -std=c++17
// RUN: %check %s --checks std-call --only assertions.hip --prefix ASSERTIONS --rejected-by hipcc \
// RUN:   -- -std=c++17 -D_GLIBCXX_ASSERTIONS

//--- builtin.hip
#include <hip/hip_runtime.h>
#include <string_view>
__global__ void measure(const char *text, int *out) {
  out[0] = std::string_view(text).size(); // EXPECT: error std-call [hipcc]
  out[1] = std::string_view(text, 4)[1];
}
//--- assertions.hip
#include <hip/hip_runtime.h>
#include <array>
__global__ void select(std::array<int, 2> values, int *out) {
  *out = values[*out]; // ASSERTIONS: error std-call [hipcc]
}
