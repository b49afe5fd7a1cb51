#include "particles.h"

__global__ void advanceKernel(Particle *particles, int count, float timeStep, float speedLimit) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count)
    return;
  Particle &particle = particles[index];
  const Vec2<float> gravity{0.0f, -9.81f};
  particle.velocity = limitSpeed(particle.velocity + gravity * timeStep, speedLimit);
  particle.position = particle.position + particle.velocity * timeStep;
}

void advance(Particle *particles, int count, float timeStep, float speedLimit) {
  advanceKernel<<<blocksFor(count), threadsPerBlock>>>(particles, count, timeStep, speedLimit);
}
