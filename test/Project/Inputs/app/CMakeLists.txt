cmake_minimum_required(VERSION 3.25)
project(app LANGUAGES ${LANGUAGES})
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The same file in three targets, of which only two differ in a way that it can see.
foreach(name plain duplicate wide)
  add_library(${name} SHARED src/scale.cu)
  target_include_directories(${name} PRIVATE include)
  target_compile_definitions(${name} PRIVATE "FACTOR=(1 + 1)")
endforeach()
target_compile_definitions(wide PRIVATE WIDE)
add_library(host src/host.cpp)

if(NOT CMAKE_CUDA_COMPILER)
  # hipcc is the C++ compiler. CMake marks a source of another suffix with -x c++.
  set_source_files_properties(src/scale.cu PROPERTIES LANGUAGE CXX COMPILE_OPTIONS -xhip)
endif()
