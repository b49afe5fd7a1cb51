# Clang and LLVM are linked statically, so the executable has no runtime dependency on LLVM and each
# worker uses less memory. Distributions make Clang's static libraries depend on the shared LLVM
# library, so that dependency is removed here.
list(FILTER CLANG_EXPORTED_TARGETS INCLUDE REGEX "^clang[A-Z]")
foreach(library IN LISTS CLANG_EXPORTED_TARGETS)
  get_target_property(dependencies ${library} INTERFACE_LINK_LIBRARIES)
  if(dependencies)
    list(REMOVE_ITEM dependencies LLVM)
    set_target_properties(${library} PROPERTIES INTERFACE_LINK_LIBRARIES "${dependencies}")
  endif()
endforeach()
llvm_map_components_to_libnames(llvm_libraries
  Support Option TargetParser FrontendOpenMP FrontendDriver FrontendHLSL WindowsDriver Plugins)

add_library(gpulintDependencies INTERFACE)
target_include_directories(gpulintDependencies SYSTEM INTERFACE
  ${LLVM_INCLUDE_DIRS} ${CLANG_INCLUDE_DIRS}
  $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_options(gpulintDependencies INTERFACE -Wall -Wextra -Wno-missing-field-initializers)
target_link_libraries(gpulintDependencies INTERFACE
  clangFrontend clangDriver clangAnalysis clangTooling clangToolingInclusionsStdlib ${llvm_libraries})
# The C++ runtime of GCC 16 is newer than that of the systems on which the packages are installed.
target_link_options(gpulintDependencies INTERFACE
  -static-libstdc++ -static-libgcc LINKER:--gc-sections LINKER:--as-needed)

# Builds the directory `name` as a library that depends on the libraries in ARGN. Its public include
# directory contains only a symlink to include/gpulint/<name>, so including a header of a library
# that is not a dependency is a compile error.
function(add_gpulint_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(gpulint${name} STATIC ${sources})
  # GCC instantiates the templates that Clang's headers use once per translation unit, which takes
  # longer than most source files. Names with internal linkage must be unique within a library.
  set_target_properties(gpulint${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 10)
  set(public_directory ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${public_directory}/gpulint)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/gpulint/${name} ${public_directory}/gpulint/${name}
    SYMBOLIC)
  target_include_directories(gpulint${name} PUBLIC ${public_directory} PRIVATE ${name})
  list(TRANSFORM ARGN PREPEND gpulint)
  target_link_libraries(gpulint${name} PUBLIC ${ARGN})
endfunction()

add_gpulint_library(Support Dependencies)
set_property(SOURCE Support/Fmt.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
add_gpulint_library(Core Support)
add_gpulint_library(Toolchain Core)
add_gpulint_library(Project Core)
add_gpulint_library(Frontend Project Toolchain)
add_gpulint_library(Analysis Frontend)
add_gpulint_library(OpenCL Analysis)
add_gpulint_library(Checks OpenCL)
add_gpulint_library(Engine Checks)
add_gpulint_library(Fix Engine)
add_gpulint_library(Report Fix)
add_gpulint_library(Driver Report)
# Self-registering checks and replacements of Clang functions are unreferenced symbols, so their
# libraries are linked as whole archives.
set_property(TARGET gpulintDriver APPEND PROPERTY INTERFACE_LINK_LIBRARIES
  "$<LINK_LIBRARY:WHOLE_ARCHIVE,gpulintChecks,gpulintFrontend>")

get_target_property(sema_type clangSema TYPE)
if(NOT sema_type STREQUAL STATIC_LIBRARY)
  message(FATAL_ERROR "gpulint replaces functions of Clang, and so needs its static libraries")
endif()
# Redirects calls to the Clang function with the mangled name `symbol` to ClangHooks.cpp, in which
# `macro` expands to that name.
function(wrap_clang_function macro symbol)
  set_property(SOURCE Frontend/SemaHooks/ClangHooks.cpp APPEND PROPERTY
    COMPILE_DEFINITIONS ${macro}="${symbol}")
  target_link_options(gpulintFrontend INTERFACE LINKER:--wrap=${symbol})
endfunction()
wrap_clang_function(CHECK_COMPLETED_EXPR _ZN5clang4Sema18CheckCompletedExprEPNS_4ExprENS_14SourceLocationEb)
wrap_clang_function(CHECK_DEVICE_INITIALIZER _ZN5clang8SemaCUDA23checkAllowedInitializerEPNS_7VarDeclE)
wrap_clang_function(LOOK_UP_FILE _ZN5clang12Preprocessor10LookupFileENS_14SourceLocationEN4llvm9StringRefEbNS_6detail21SearchDirIteratorImplILb1EEEPKNS_9FileEntryEPS6_PNS2_15SmallVectorImplIcEESD_PNS_9ModuleMap11KnownHeaderEPbSH_bbb)
wrap_clang_function(EVALUATE_INITIALIZER _ZNK5clang4Expr21EvaluateAsInitializerERNS_7APValueERKNS_10ASTContextEPKNS_7VarDeclERN4llvm15SmallVectorImplISt4pairINS_14SourceLocationENS_17PartialDiagnosticEEEEb)

set(common_headers
  <llvm/ADT/STLExtras.h> <llvm/ADT/StringExtras.h> <llvm/ADT/StringMap.h> <llvm/ADT/StringSet.h>
  <llvm/Support/Error.h> <llvm/Support/FileSystem.h> <llvm/Support/JSON.h>
  <llvm/Support/MemoryBuffer.h> <llvm/Support/Path.h> <fmt/format.h> <fmt/ranges.h> <map> <set>)
target_precompile_headers(gpulintSupport PRIVATE ${common_headers})
target_precompile_headers(gpulintFrontend PRIVATE ${common_headers}
  <clang/AST/AST.h> <clang/AST/Attr.h> <clang/AST/DynamicRecursiveASTVisitor.h>
  <clang/AST/ExprCXX.h> <clang/AST/RecordLayout.h> <clang/AST/StmtCXX.h>
  <clang/Basic/DiagnosticSema.h> <clang/Lex/Lexer.h> <clang/Lex/Preprocessor.h>
  <clang/Sema/Lookup.h> <clang/Sema/Sema.h>)
foreach(name Core Toolchain Project Fix Report Driver)
  target_precompile_headers(gpulint${name} REUSE_FROM gpulintSupport)
endforeach()
foreach(name Analysis OpenCL Checks Engine)
  target_precompile_headers(gpulint${name} REUSE_FROM gpulintFrontend)
endforeach()

# The build tree has the install layout: the executable finds these relative to its own path.
set(resources ${PROJECT_BINARY_DIR}/lib/gpulint)
file(MAKE_DIRECTORY ${resources}/clang)
file(CREATE_LINK ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include ${resources}/clang/include SYMBOLIC)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/Toolchain/headers ${resources}/headers SYMBOLIC)
