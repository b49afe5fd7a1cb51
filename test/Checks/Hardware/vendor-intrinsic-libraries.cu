// Uses of CUDA's device libraries are reported for porting, and suppress no other finding.
// RUN: %check %s --targets nvcc,hipcc --checks vendor-intrinsic,host-call -- -rdc=true
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_pipeline.h>
#include <mma.h>

namespace cg = cooperative_groups;
using namespace nvcuda;
float bias();

__global__ void total(float *v) {
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  *v = cg::reduce(warp, // EXPECT: error vendor-intrinsic [hipcc] 'cg::reduce' is CUDA-only
                  bias(), // EXPECT: error host-call [nvcc,hipcc]
                  cg::plus<float>{});
}

__global__ void clear() {
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> tile;
  wmma::fill_fragment(tile, 0.0f); // EXPECT: error vendor-intrinsic [hipcc] 'wmma::fill_fragment'
  __pipeline_commit(); // EXPECT: error vendor-intrinsic [hipcc] '__pipeline_commit'
}

__global__ void again(unsigned *v) {
  *v = umin(*v, 8u); // EXPECT: error vendor-intrinsic [hipcc] 'umin'
  clear<<<1, 32>>>(); // EXPECT: error vendor-intrinsic [hipcc] from device code
}
