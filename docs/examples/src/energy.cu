#include "particles.h"

static float kineticEnergy(float mass, float speed) { return 0.5f * mass * speed * speed; }

static __global__ void energyKernel(const Particle *particles, int count, const float &mass,
                                    float *energies) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count)
    energies[index] = kineticEnergy(mass, particles[index].velocity.length());
}

void measureEnergy(const Particle *particles, int count, float mass, float *energies) {
  energyKernel<<<blocksFor(count), threadsPerBlock>>>(particles, count, mass, energies);
}
