#pragma once

#include "vec2.h"

#include <algorithm>

struct Particle {
  Vec2<float> position;
  Vec2<float> velocity;
};

template <class T> SIM_HOST_DEVICE Vec2<T> limitSpeed(Vec2<T> velocity, T limit) {
  const T speed = velocity.length();
  return velocity * (limit / std::max(speed, limit));
}

// The pointers are to device memory.
void advance(Particle *particles, int count, float timeStep, float speedLimit);
void measureEnergy(const Particle *particles, int count, float mass, float *energies);
