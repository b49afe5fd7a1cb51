// Kernels embedded in host code: findings and fixes map to offsets in the enclosing file.
// RUN: %check %s --checks 'cl-*,-cl-header-path' --fix

#include <string>
#define TEXT(...) #__VA_ARGS__
#define EXPANDED(...) TEXT(__VA_ARGS__)
#define TAPS 3

const char *adjacent =
    "#pragma OPENCL EXTENSION cl_amd_printf : enable\n" // EXPECT: warning cl-unguarded-extension
    // FIXED: "#ifdef cl_amd_printf\n#pragma OPENCL EXTENSION cl_amd_printf : enable\n#endif\n"
    "#define TWICE(x) \\\n"
    "  (2 * (x))\n"
    "__ker" "nel void adjacent(__global float *v) {\n"
    "  printf(\"%f \\\"x\\\"\\n\", v[0]);\n"
    "  if (v[0]) { __local int n; n = 1; }\n" // EXPECT: error cl-local-scope
    // FIXED: "  __local int n; if (v[0]) {  n = 1; }\n"
    "  v[0] = TWICE(v[0]) * 1." // EXPECT: warning cl-double-literal '1.5'
    "5;\n"
    // FIXED: "5f;\n"
    "}\n";

const std::string raw = R"cl(
inline int twice(int x) { return 2 * x; } // EXPECT: warning cl-plain-inline
// FIXED: static inline int twice
kernel void raw(global int *v) { v[0] = twice(v[0]); }
)cl";

const char *stringified = EXPANDED(
    __kernel void stringified(__global float *v) { // it's gone, as all comments are
      \n#pragma unroll\n
      for (int k = 0; k < TAPS; k++)
        v[k] *= 0.25; // EXPECT: warning cl-double-literal
      // FIXED: v[k] *= 0.25f;
    });

const char *lines[] = {
    "__kernel void lines(__global uint *v) {\n",
    "  v[0] = max(v[0], 2);\n", // EXPECT: error cl-ambiguous-builtin
    // FIXED: max(v[0], 2u);
    "}\n"};

const char *options = "-DROWS=2 -cl-mad-enable";
const char *prefix = "typedef int cell;\n";
const char *prefixed = "__kernel void prefixed(__global cell *v) {\n"
                       "  cell a[ROWS][2] = {0};\n" // EXPECT: warning cl-missing-braces
                       "}\n";

std::string assembled(bool onAmd, const std::string &type) {
  std::string source;
  source += "#pragma OPENCL EXTENSION cl_amd_media_ops : enable\n"; // EXPECT: warning cl-unguarded-extension
  // FIXED: "#ifdef cl_amd_media_ops\n#pragma OPENCL EXTENSION cl_amd_media_ops : enable\n#endif\n"
  if (onAmd)
    source += "#pragma OPENCL EXTENSION cl_amd_fp64 : enable\n";
  source += "#ifdef cl_amd_popcnt\n";
  source += "#pragma OPENCL EXTENSION cl_amd_popcnt : enable\n";
  source += "#endif\n";
  source += "__kernel void assembled(__global " + type + " *v) { v[0] *= 0.5; }\n";
  return source;
}

const char *format = "__kernel void format(__global %s *v) { v[0] = %d * 0.5; }";
const char *metal = "kernel void metal(device float *v [[buffer(0)]]) { v[0] *= 0.5; }";
#if 0
const char *disabled = "__kernel void disabled(__global float *v) { v[0] *= 0.5; }";
#endif
