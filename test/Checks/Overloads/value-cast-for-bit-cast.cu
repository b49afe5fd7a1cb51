// RUN: %check %s --checks value-cast-for-bit-cast --targets all --unsafe-fixes
// RUN: %check %s --checks value-cast-for-bit-cast --targets all --unchanged
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
__device__ double copied(long long word) {
  double result;
  memcpy(&result, &word, sizeof result); // EXPECT: note never read
  return word; // EXPECT: warning value-cast-for-bit-cast
  // FIXED: return result;
}
__device__ unsigned punned(float value) {
  union { float real; unsigned bits; } pun;
  pun.real = value;
  return (unsigned)pun.real; // EXPECT: warning value-cast-for-bit-cast
  // FIXED: return pun.bits;
}
__device__ float initialised(int word) {
  union { int bits; float real; } pun = {word};
  return word; // EXPECT: warning value-cast-for-bit-cast
  // FIXED: return pun.real;
}
__device__ double readByValue(double *cell, double k) {
  auto *word = reinterpret_cast<unsigned long long *>(cell);
  unsigned long long seen = *word, expected;
  do {
    expected = seen;
    double now = static_cast<double>(expected); // EXPECT: warning value-cast-for-bit-cast
    // FIXED: double now = __longlong_as_double(expected);
    seen = atomicCAS(word, expected, __double_as_longlong(now * k));
  } while (seen != expected);
  return seen; // EXPECT: warning value-cast-for-bit-cast
  // FIXED: return __longlong_as_double(seen);
}
__device__ void storedByValue(int *word, float k) {
  int seen = *word;
  atomicCAS(word, seen, int(__int_as_float(seen) * k)); // EXPECT: warning value-cast-for-bit-cast
  // FIXED: atomicCAS(word, seen, __float_as_int(__int_as_float(seen) * k));
}

__device__ double countAsDouble(long long count) { return count; }
__device__ double both(long long word) {
  double bits;
  memcpy(&bits, &word, sizeof bits);
  return bits + word;
}
__device__ float readsOther(int word) {
  union { int bits; float real; } pun;
  pun.bits = word;
  return pun.real * word;
}
__device__ float counter(int *cell, float k) {
  int seen = *cell;
  atomicCAS(cell, seen, int(seen * k));
  return seen;
}
