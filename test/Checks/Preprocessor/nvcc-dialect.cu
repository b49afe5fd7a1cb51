// RUN: %check %s --checks nvcc-dialect --targets nvcc --prefix NO-FINDINGS --accepted-by nvcc -- -DEXTRAS
// RUN: %check %s --checks nvcc-dialect --targets all --rejected-by hipcc --accepted-by nvcc --fix
// RUN: %check %s --checks nvcc-dialect --targets nvcc,clang --prefix EXPECT,EXTRA -- -DEXTRAS
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

template <class T> struct Box { T value; };
template <class T> Box<T> operator<<(Box<T> box, int) { return box; }
template Box<int> operator<< <int>(Box<int>, int);

__global__ void clear(int* v) { *v = 0; }

void run(int* v) {
  // In a comment, clear << <1, 1>> >(v) is only text.
  clear << <1, 1>>>(v); // EXPECT: error nvcc-dialect '<<<' contains whitespace
  clear<<<1, 1 >> >(v); // EXPECT: error nvcc-dialect '>>>' contains whitespace
  // FIXED: clear <<<1, 1>>>(v);
  // FIXED: clear<<<1, 1 >>>(v);
}

#ifdef EXTRAS
__global__ void stamp(unsigned long long* time, float* out) {
  asm volatile("mov.u64 %0, %globaltimer;" : "=l"(*time)); // EXTRA: error nvcc-dialect [clang] not doubled
  asm volatile("st.global.u32 [%1], %0;" ::"r"(1) "l"(out)); // EXTRA: error nvcc-dialect [clang] lack a comma
  __stcs(out, 1.0f); // EXTRA: error nvcc-dialect [clang] declare no '__stcs'
}
int first(int n) {
  int row[n] = {0}; // EXTRA: error nvcc-dialect [clang] variable length
  return row[0];
}
#endif
