file(GLOB sources CONFIGURE_DEPENDS gpulint/*.cpp)
add_executable(gpulint ${sources})
target_link_libraries(gpulint PRIVATE gpulintDriver CLI11::CLI11)
target_compile_definitions(gpulint PRIVATE GPULINT_VERSION="${PROJECT_VERSION}")

add_subdirectory(packaging)
