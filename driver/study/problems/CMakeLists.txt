# This is a separate program, because the GEMV sweep loads the libraries into its own process.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(fpmatrix-problems ${sources})
# It is built beside the driver, so that it finds the same data and helpers. It is not installed.
set_target_properties(fpmatrix-problems PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
target_link_libraries(fpmatrix-problems PRIVATE fpmatrix_study fpmatrix_libraries)
target_precompile_headers(fpmatrix-problems REUSE_FROM fpmatrix_precompiled)
add_dependencies(fpmatrix-problems fpmatrix)

add_custom_target(problems
  COMMAND fpmatrix-problems reports/latest/problems
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" USES_TERMINAL VERBATIM)
