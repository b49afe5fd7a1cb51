# Install rules for `cmake --install` and CPack. The executable finds lib/gpulint relative to its own
# directory, so these two paths are fixed and the installation is relocatable.
set(CMAKE_INSTALL_BINDIR bin)
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS gpulint DESTINATION bin)
file(REAL_PATH ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include clang_headers)
install(DIRECTORY ${clang_headers}/ DESTINATION lib/gpulint/clang/include)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/lib/Toolchain/headers DESTINATION lib/gpulint)
install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC OPTIONAL)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)
# The licenses of the statically linked libraries, from Debian's packages.
foreach(package libclang-common-${LLVM_VERSION_MAJOR}-dev libfmt-dev libcli11-dev)
  install(FILES /usr/share/doc/${package}/copyright
    DESTINATION ${CMAKE_INSTALL_DOCDIR}/licenses RENAME ${package}.txt OPTIONAL)
endforeach()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(generated_directory ${CMAKE_CURRENT_BINARY_DIR})
install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND [[${Python3_EXECUTABLE}]]
  [[${CMAKE_CURRENT_SOURCE_DIR}/from_help.py]] [[$<TARGET_FILE:gpulint>]] [[${generated_directory}]])")
install(FILES ${generated_directory}/gpulint.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${generated_directory}/gpulint.bash
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME gpulint)
# Debian's zsh looks in vendor-completions under /usr, and in site-functions under /usr/local.
foreach(directory vendor-completions site-functions)
  install(FILES ${generated_directory}/_gpulint DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${directory})
endforeach()

configure_package_config_file(gpulintConfig.cmake.in gpulintConfig.cmake
  INSTALL_DESTINATION lib/cmake/gpulint PATH_VARS CMAKE_INSTALL_BINDIR
  NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(gpulintConfigVersion.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES ${generated_directory}/gpulintConfig.cmake ${generated_directory}/gpulintConfigVersion.cmake
  DESTINATION lib/cmake/gpulint)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_FILE_NAME gpulint-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "gpulint maintainers" CACHE STRING "The Maintainer of the .deb")
set(CPACK_PACKAGE_DESCRIPTION "It needs no GPU, SDK or LLVM: Clang and its headers are included.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Checked code includes the C and C++ standard headers.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++ | libstdc++-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS git)
include(CPack)
