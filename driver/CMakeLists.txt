# In the order that data flows: a stage uses only stages above it.
fpmatrix_library(support support)
fpmatrix_library(build build USES support)
fpmatrix_library(probe probe USES build)
fpmatrix_library(pin pin USES build)
add_subdirectory(sites)
fpmatrix_library(code code USES support)

file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
add_executable(fpmatrix ${commands})
target_link_libraries(fpmatrix PRIVATE fpmatrix_probe fpmatrix_code CLI11::CLI11)
set_source_files_properties(cli/main.cpp PROPERTIES
  COMPILE_DEFINITIONS FPMATRIX_VERSION="${PROJECT_VERSION}")
set_target_properties(fpmatrix PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
install(TARGETS fpmatrix RUNTIME DESTINATION bin)
