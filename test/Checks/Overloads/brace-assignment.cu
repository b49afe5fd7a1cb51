// RUN: %check %s --checks brace-assignment --targets all --only narrowing.cu --rejected-by hipcc,nvcc --fix
// RUN: %check %s --checks brace-assignment --targets nvcc --only old.cu --prefix OLD --rejected-by nvcc --fix --fixed-prefix FIXED03 --compile-with nvcc -- -std=c++03
//--- narrowing.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
struct Options { bool transposed; };
struct Point { float x; int y; };

__device__ void faulty(Options *options, Point &point, int layout, double wide, int *out) {
  *options = {layout & 1}; // EXPECT: error brace-assignment [nvcc,hipcc,clang] narrows to 'bool'
  // FIXED: options->transposed = layout & 1;
  point = {wide, 1}; // EXPECT: error brace-assignment [nvcc,hipcc,clang]
  // FIXED: point = {static_cast<float>(wide), 1};
  *out = {wide}; // EXPECT: error brace-assignment [nvcc,hipcc,clang]
  // FIXED: *out = wide;
  Point local{1.f, wide}; // EXPECT: error brace-assignment [hipcc,clang]
  // FIXED: Point local{1.f, static_cast<int>(wide)};
  point = local;
}

__global__ void clean(Options *options, Point *point, int layout) {
  *options = {layout == 1};
  *point = {1, 2};
}

//--- old.cu
struct Point { float x; int y; };
__global__ void place(Point *out, float x, int y) {
  Point point = {0.f, 0};
  point = {x, y}; // OLD: error brace-assignment needs C++11
  // FIXED03: point.x = x; point.y = y;
  if (y)
    point = {x, 1}; // OLD: error brace-assignment needs C++11
  // FIXED03: point.x = x, point.y = 1;
  *out = point;
}
