// The libstdc++ 5 rules also apply to plain C++.
// RUN: %check %s --checks ambiguous-overload --targets gcc5 --prefix EXPECT,CLASH --unsafe-fixes
// RUN: %check %s --checks ambiguous-overload --targets gcc5 --only clash.cpp --prefix CLASH --rejected-by g++
//--- relied.cpp
#include <cmath>
// FIXED: #include <cstdlib>
// FIXED: struct Pair { Pair(float) {} };
struct Pair { Pair(float) {} };
inline float abs(Pair) { return 0; } // EXPECT: error ambiguous-overload [gcc5]
Pair origin = 0.f;
template <class T> T abs(T v) { return v < 0 ? -v : v; } // EXPECT: error ambiguous-overload [gcc5] any type
template <class T> typename T::Real abs(const T &v, int = 0);

//--- clash.cpp
#include <math.h>
inline float abs(float v) { return v < 0 ? -v : v; } // CLASH: warning ambiguous-overload conflicts with
float distance(float a, float b) { return abs(a - b) + abs(1); }
// FIXED: inline float absolute_value(float v)
// FIXED: return absolute_value(a - b) + abs(1);
