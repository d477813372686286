find_package(benchmark REQUIRED)

add_executable(benchmark_exact_accumulator exact_accumulator.cpp)
target_link_libraries(benchmark_exact_accumulator PRIVATE
  fpmatrix_linear fpmatrix_reference benchmark::benchmark_main)

add_executable(benchmark_input_search input_search.cpp)
target_link_libraries(benchmark_input_search PRIVATE fpmatrix_study)
# Beside the driver, where its data and helpers are found.
set_target_properties(benchmark_input_search PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test_bin")
