find_package(GTest REQUIRED)

# Optimising a test takes longer than running it, and so does parsing GoogleTest.
add_compile_options(-O0)
add_compile_definitions(FPMATRIX_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
link_libraries(GTest::gmock GTest::gtest_main fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
add_library(test_precompiled OBJECT "${PROJECT_BINARY_DIR}/precompiled.cpp")
get_target_property(headers fpmatrix_precompiled PRECOMPILE_HEADERS)
target_precompile_headers(test_precompiled PRIVATE ${headers} <random> <gmock/gmock.h>)

# Each folder of tests in tests/unit/LIBRARY/ is one program, which tests fpmatrix_LIBRARY.
file(GLOB_RECURSE folders CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/unit" unit/*_test.cpp)
list(TRANSFORM folders REPLACE "/[^/]*$" "")
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  string(REGEX MATCH "^[^/]*" library "${folder}")
  cmake_path(GET folder FILENAME stage)
  file(GLOB sources CONFIGURE_DEPENDS "unit/${folder}/*.cpp")
  add_executable(test_${stage} ${sources})
  target_link_libraries(test_${stage} PRIVATE fpmatrix_${library})
  target_precompile_headers(test_${stage} REUSE_FROM test_precompiled)
  # Beside the driver, where its data and helpers are found.
  set_target_properties(test_${stage} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test_bin")
  add_test(NAME unit.${stage} COMMAND test_${stage})
endforeach()
target_link_libraries(test_linear PRIVATE fpmatrix_reference)  # For MPFR.

# tests/AREA/test_*.py drive the real command.
find_program(FPMATRIX_PYTHON python3 HINTS "${PROJECT_SOURCE_DIR}/.venv/bin" REQUIRED)
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */test_*.py)
list(TRANSFORM scripts REPLACE "/.*" "")
list(REMOVE_DUPLICATES scripts)
foreach(area IN LISTS scripts)
  add_test(NAME ${area} COMMAND "${FPMATRIX_PYTHON}" -m pytest -q "tests/${area}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(${area} PROPERTIES ENVIRONMENT "FPMATRIX=$<TARGET_FILE:fpmatrix>")
endforeach()
# The longest start first, so that no core is left idle at the end.
set_tests_properties(explain study PROPERTIES COST 100)
set_tests_properties(corpus project libraries cluster shortcuts report PROPERTIES COST 50)
