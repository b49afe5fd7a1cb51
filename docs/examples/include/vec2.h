#pragma once

#include "portability.h"

#include <cmath>

template <class T> struct Vec2 {
  T x, y;

  SIM_HOST_DEVICE Vec2 operator+(Vec2 other) const { return {x + other.x, y + other.y}; }
  SIM_HOST_DEVICE Vec2 operator*(T factor) const { return {x * factor, y * factor}; }
  T dot(Vec2 other) const { return x * other.x + y * other.y; }
  SIM_HOST_DEVICE T length() const { return std::sqrt(dot(*this)); }
};
