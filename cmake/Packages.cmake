# The command writes its own man page and completions, from the options that it parses.
install(DIRECTORY "${PROJECT_BINARY_DIR}/manual/" DESTINATION share)
install(DIRECTORY docs examples DESTINATION share/doc/fpmatrix)
install(FILES LICENSE DESTINATION share/doc/fpmatrix RENAME copyright)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(fpmatrixConfigVersion.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES cmake/fpmatrixConfig.cmake cmake/fpmatrixAdd.cmake
  "${PROJECT_BINARY_DIR}/fpmatrixConfigVersion.cmake" DESTINATION share/fpmatrix/cmake)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The fpmatrix authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "explains why two builds print different floating-point numbers")
set(CPACK_PACKAGE_DESCRIPTION "fpmatrix builds code under many compilers and flags, and traces each
difference in its results to the flag, the line and the instruction.")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
# Packages leave out the component `bundle`, and use the system's libraries and Python.
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};fpmatrix;Unspecified;/")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(depends g++ binutils ninja-build "python3 (>= 3.11)" python3-jinja2 python3-matplotlib
  python3-pygments "clang (>= 1:14) | libclang-dev (>= 1:14)")
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang, cmake (>= 3.25), g++-multilib, git")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gfortran, valgrind")
include(CPack)
