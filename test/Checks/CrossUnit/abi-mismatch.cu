// RUN: %check %s --checks abi-mismatch --targets all --unsafe-fixes
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
#include "types.h"

unsigned short bits(Half h) { return sizeof h; }
int use(Half h, Padded p, Handle handle, Fast fast) {
  return count(handle) + byReference(h) + inlined(h) + padded().n + sameOnHost(fast);
}

//--- types.h
#pragma once
struct Half {
#if defined(__HIP__) // EXPECT: note depends on this condition
// FIXED: #if defined(__HIP_DEVICE_COMPILE__)
  _Float16 storage;
#else
  unsigned short storage;
#endif
};
struct Padded {
  int n;
#ifdef __CUDACC__
  void *stream;
#endif
};
struct Handle {
  int id;
#if defined(__HIP__) || defined(__CUDACC__)
  ~Handle() {}
#endif
};
struct Fast {
#if defined(__HIP_DEVICE_COMPILE__)
  _Float16 storage;
#else
  unsigned short storage;
#endif
};

unsigned short bits(Half h); // EXPECT: warning abi-mismatch [hipcc] members of other types
Padded padded(); // EXPECT: warning abi-mismatch [nvcc,clang] 16 bytes
int count(Handle handle); // EXPECT: warning abi-mismatch [nvcc,hipcc,clang] trivially copyable
int byReference(const Half &h);
inline int inlined(Half h) { return sizeof h; }
int sameOnHost(Fast fast);
