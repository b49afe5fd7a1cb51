// Target features do not grow with the architecture's number, so each architecture is checked.
// RUN: %check %s --checks architecture-feature --targets hipcc --rejected-by hipcc \
// RUN:   -- --offload-arch=gfx90a --offload-arch=gfx906 --offload-arch=gfx908
// RUN: %check %s --checks architecture-feature --targets hipcc --prefix NONE --accepted-by hipcc \
// RUN:   -- --offload-arch=gfx908 --offload-arch=gfx90a
#include <hip/hip_runtime.h>

using Tile = float __attribute__((ext_vector_type(4)));
__global__ void unguarded(Tile* tile, float x) {
  *tile = __builtin_amdgcn_mfma_f32_16x16x4f32(x, x, *tile, 0, 0, 0); // EXPECT: error architecture-feature [hipcc] 'mai-insts'
}
__global__ void guarded(unsigned* x) {
#if defined(__gfx1030__)
  *x = __builtin_amdgcn_permlanex16(*x, *x, 0, 0, false, false);
#endif
  if (sizeof(int) == 8)
    *x = __builtin_amdgcn_permlanex16(*x, *x, 0, 0, false, false);
  *x = __builtin_amdgcn_readfirstlane(*x);
}
