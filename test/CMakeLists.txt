find_package(GTest REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(gpulint-unit-tests ${sources})
target_link_libraries(gpulint-unit-tests PRIVATE gpulintDriver GTest::gtest_main)
target_include_directories(gpulint-unit-tests PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_precompile_headers(gpulint-unit-tests PRIVATE <gtest/gtest.h> <llvm/Support/JSON.h> <fmt/format.h>)
add_test(NAME unit COMMAND gpulint-unit-tests)

find_program(LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR})
add_test(NAME lit COMMAND ${LIT} --succinct --verbose ${CMAKE_CURRENT_SOURCE_DIR}
  --param build=${PROJECT_BINARY_DIR} --param llvm_tools=${LLVM_TOOLS_BINARY_DIR})
