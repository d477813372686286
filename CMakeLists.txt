cmake_minimum_required(VERSION 3.25)

if(NOT CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  include(cmake/Subproject.cmake)
  return()
endif()

project(fpmatrix VERSION 0.1.0 LANGUAGES CXX)

option(FPMATRIX_TESTS "Build the tests" OFF)
option(FPMATRIX_BENCHMARKS "Build the benchmarks" OFF)
option(FPMATRIX_WERROR "Treat warnings as errors" OFF)

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)
include(cmake/Resources.cmake)

fpmatrix_library(support support)
target_include_directories(fpmatrix_support SYSTEM PRIVATE "${PCRE2_INCLUDE_DIR}" "${XXHASH_INCLUDE_DIR}")
target_link_libraries(fpmatrix_support PRIVATE "${PCRE2_LIBRARY}" "${XXHASH_LIBRARY}")
add_subdirectory(host_ref)
add_subdirectory(kernels)
add_subdirectory(driver)
include(cmake/Studies.cmake)
include(cmake/Bundle.cmake)
include(cmake/Packages.cmake)

if(FPMATRIX_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(FPMATRIX_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
