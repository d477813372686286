find_package(GTest REQUIRED)

# tests/unit/STAGE/*.cpp tests the library fpmatrix_STAGE.
file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true unit/*)
foreach(folder IN LISTS folders)
  cmake_path(GET folder FILENAME stage)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  add_executable(test_${stage} ${sources})
  target_link_libraries(test_${stage} PRIVATE fpmatrix_${stage} GTest::gmock GTest::gtest_main)
  target_compile_definitions(test_${stage} PRIVATE FPMATRIX_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Optimising a test takes longer than running it.
  target_compile_options(test_${stage} PRIVATE -O0)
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
