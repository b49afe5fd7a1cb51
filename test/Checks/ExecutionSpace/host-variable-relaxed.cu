// nvcc compiles the use of a host constant's storage in a constexpr function to a trap.
// RUN: %check %s --checks host-variable --targets nvcc -- --expt-relaxed-constexpr
constexpr int weights[] = {4, 5};
constexpr int get_weight(int i) { return weights[i]; } // EXPECT: error host-variable [nvcc] 'weights'
constexpr int get_folded_weight(int i) { return weights[i]; } // EXPECT: warning host-variable 'weights'
__global__ void weigh(int *v) { *v = get_weight(0) + get_weight(*v) + get_folded_weight(1); }
