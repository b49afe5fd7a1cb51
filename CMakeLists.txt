cmake_minimum_required(VERSION 4.4)

project(gpulint VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Finds and fixes what breaks CUDA, HIP and OpenCL code under some compiler")

# clang-tidy cannot read GCC's precompiled headers or flags, so it uses a separate configuration.
option(GPULINT_TIDY_CONFIGURATION "Configure with Clang, only to write compile_commands.json" OFF)
if(NOT GPULINT_TIDY_CONFIGURATION AND
   (NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16))
  message(FATAL_ERROR
    "gpulint requires GCC 16 or later, but ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_ID} "
    "${CMAKE_CXX_COMPILER_VERSION}. Put g++ 16 on PATH or set CXX, and delete ${PROJECT_BINARY_DIR}.")
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(Clang REQUIRED CONFIG HINTS ${LLVM_LIBRARY_DIR}/cmake/clang NO_DEFAULT_PATH)
find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)

add_subdirectory(lib)
add_subdirectory(tools)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(test)
endif()
