// RUN: %check %s --checks kernel-ref-param --targets all --only faults.cu \
// RUN:   --unchanged --compile-with none -- -rdc=true
// RUN: %check %s --checks kernel-ref-param --targets all --only fixable.cu \
// RUN:   --prefix FIXABLE --fix
// RUN: %check %s --checks kernel-ref-param --targets nvcc --only device-memory.cu \
// RUN:   --prefix DEVICE --unchanged --unsafe-fixes -- -rdc=true

//--- device-memory.cu
__device__ float global_scale;
__constant__ float constant_scale;
__managed__ float managed_scale;
__global__ void child(const float& scale, float* out) { *out *= scale; } // DEVICE: warning kernel-ref-param
__device__ void launch_child(const float& scale, float* out) { child<<<1, 1>>>(scale, out); }
__global__ void parent(float* out, bool is_global) {
  child<<<1, 1>>>(is_global ? global_scale : constant_scale, out);
  launch_child(global_scale, out);
}
void launch_managed(float* out) { child<<<1, 1>>>(managed_scale, out); }

//--- faults.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

struct Stats {
  int hits;
  __device__ void add() { ++hits; }
};
__global__ void assigns(int& out) { out = 1; } // EXPECT: error kernel-ref-param [nvcc,hipcc,clang] 'out'
__global__ void by_method(Stats& stats) { stats.add(); } // EXPECT: error kernel-ref-param
__device__ void bump(int* counter) { ++*counter; }
__global__ void by_callee(Stats& stats) { bump(&stats.hits); } // EXPECT: error kernel-ref-param
__global__ void by_alias(Stats& s) { int& hits = s.hits; hits = 0; } // EXPECT: error kernel-ref-param
__global__ void keeps(const int& x, const int** out) { *out = &x; } // EXPECT: error kernel-ref-param
__global__ void array(const int (&x)[2], int* out) { *out = x[0]; } // EXPECT: error kernel-ref-param

struct Owner { int* data; ~Owner(); };
__global__ void owned(const Owner& owner) { *owner.data = 0; } // EXPECT: error kernel-ref-param

// The effect of passing a copy to these kernels cannot be determined.
template <class Op> __global__ void unused(Op& op) { op(); } // EXPECT: error kernel-ref-param
__device__ int opaque(const Stats&);
__global__ void hidden(const Stats& s, int* out) { *out = opaque(s); } // EXPECT: error kernel-ref-param

template <class T> __global__ void explicitly(T x, int* out) { *out = x; } // EXPECT: error kernel-ref-param
__global__ void on_device(const Stats& s, int* out) { *out = s.hits; } // EXPECT: warning kernel-ref-param
void forward(const Stats& stats, int* out) { on_device<<<1, 1>>>(stats, out); }
void run(Stats* stats, int* out, int x) {
  explicitly<int&><<<1, 1>>>(x, out); // EXPECT: note launched here
  forward(*stats, out);
}

using StatsRef = const Stats&;
template <class T> struct Bare;
template <class T> struct Bare<const T&> { using type = T; };
__global__ void stripped(Bare<StatsRef>::type stats, int* out) { int& r = *out; r = stats.hits; }

//--- fixable.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

struct Ramp {
  float start, steps[2];
  float* out;
  __device__ const float& step(int i) const { return steps[i]; }
  __device__ float& at(int i) const { return out[i]; }
};
__global__ void fill(const Ramp&, int); // FIXABLE: error kernel-ref-param parameter 1
// FIXED: void fill(const Ramp, int);
__global__ void fill(const Ramp &ramp, int i) { ramp.at(i) = ramp.start + ramp.step(i); }
// FIXED: void fill(const Ramp ramp, int i)

using Level = const float&;
__global__ void set(Level level, float* out) { *out = level; } // FIXABLE: error kernel-ref-param
// FIXED: void set(const float level, float* out)
__global__ void moved(Ramp&&ramp) { *ramp.out = 0; } // FIXABLE: error kernel-ref-param
// FIXED: void moved(Ramp ramp)

struct Add { __device__ float operator()(float a, float b) { return a + b; } };
template <class Op, class... Args>
__global__ void fold(float* out, Op & op, // FIXABLE: error kernel-ref-param 'op'
                     Args&&... args) { // FIXABLE: error kernel-ref-param 'args'
  *out = op(args...);
}
// FIXED: void fold(float* out, Op op,
// FIXED-NEXT: Args... args)
void run(float* out, float a) {
  Ramp ramp{a, {a, a}, out};
  fill<<<1, 1>>>(ramp, 0);
  set<<<1, 1>>>(a, out);
  moved<<<1, 1>>>(Ramp{a, {a, a}, out});
  Add add;
  fold<<<1, 1>>>(out, add, a, 2.0f);
}
