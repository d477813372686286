set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# The code that measures rounding must not be subject to the choices that it measures.
add_compile_options(-ffp-contract=off -fno-fast-math)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${FPMATRIX_WERROR}>:-Werror>)
add_compile_definitions(FPMATRIX_VERSION="${PROJECT_VERSION}")
include_directories("${PROJECT_SOURCE_DIR}")

# Parsing the standard library, fmt and JSON once halves the build.
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/precompiled.cpp" CONTENT "")
add_library(fpmatrix_precompiled OBJECT "${PROJECT_BINARY_DIR}/precompiled.cpp")
target_link_libraries(fpmatrix_precompiled PUBLIC fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
target_precompile_headers(fpmatrix_precompiled PRIVATE
  <algorithm> <chrono> <filesystem> <functional> <map> <optional> <regex> <set> <span> <string>
  <vector> <fmt/format.h> <fmt/ranges.h> <nlohmann/json.hpp>)

# fpmatrix_library(NAME folder... [USES name...]): every .cpp in the folders, as fpmatrix_NAME.
function(fpmatrix_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES")
  list(TRANSFORM arg_UNPARSED_ARGUMENTS APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS ${arg_UNPARSED_ARGUMENTS})
  list(TRANSFORM arg_USES PREPEND fpmatrix_)
  add_library(fpmatrix_${name} STATIC ${sources})
  target_link_libraries(fpmatrix_${name} PUBLIC
    ${arg_USES} fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
  target_precompile_headers(fpmatrix_${name} REUSE_FROM fpmatrix_precompiled)
endfunction()

# fpmatrix_install_program(NAME folder): installs it so that it finds the libraries of Bundle.cmake.
function(fpmatrix_install_program name folder)
  file(RELATIVE_PATH libraries "/${folder}" /lib/fpmatrix/lib)
  # To change the path later, CMake would pad it with empty entries, which mean the current folder.
  set_target_properties(${name} PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON
    INSTALL_RPATH "$ORIGIN/${libraries};${CMAKE_INSTALL_RPATH}"
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}")
  set_property(GLOBAL APPEND PROPERTY FPMATRIX_PROGRAMS ${name})
  install(TARGETS ${name} RUNTIME DESTINATION ${folder})
endfunction()

# fpmatrix_helper(NAME source...): a program that the driver starts, so that the driver itself needs
# none of its libraries.
function(fpmatrix_helper name)
  add_executable(${name} ${ARGN})
  fpmatrix_install_program(${name} libexec/fpmatrix)
endfunction()
