// Generates the names of a library that exists under two prefixes. The prefix macros are
// __GPULINT_lib, such as cublas, and __GPULINT_LIB, such as CUBLAS_.
#pragma once

#include "declare.h"

#define __GPULINT_NAME(name) __GPULINT_JOIN(__GPULINT_lib, name)
#define __GPULINT_NAMES(stem, ...) __GPULINT_EACH(__GPULINT_NAME(stem), __VA_ARGS__)
#define __GPULINT_ENUM(type, stem, ...)                                                            \
  typedef enum {                                                                                   \
    __GPULINT_EACH(__GPULINT_JOIN(__GPULINT_LIB, stem), __VA_ARGS__)                               \
  } __GPULINT_NAME(type)
