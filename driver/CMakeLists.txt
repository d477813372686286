# In the order that data flows: a library uses only those above it.
fpmatrix_library(toolchain toolchain USES support)
fpmatrix_library(plan plan USES toolchain host_ref)
fpmatrix_library(build build USES support)
fpmatrix_library(code code code/x86 code/aarch64 code/cuda code/amdgpu USES support)
fpmatrix_library(numerics numerics/arrays numerics/verdict numerics/compare numerics/order
  numerics/inputs numerics/noise numerics/trace numerics/logs numerics/variables numerics/saved
  USES linear)
add_subdirectory(numerics/variables/helper)
fpmatrix_library(subject subject/kernel subject/backend subject/program subject/project
  USES build plan code numerics)
fpmatrix_library(intervene intervene/assembly intervene/source intervene/source/fortran
  intervene/source/pin intervene/sums intervene/trace USES build toolchain code numerics)
add_subdirectory(intervene/source/sites)
fpmatrix_library(experiment experiment experiment/kernel experiment/program experiment/runs
  USES subject intervene numerics)
fpmatrix_library(mechanisms attribute/mechanisms USES experiment)
fpmatrix_library(attribute attribute attribute/flags attribute/lines attribute/fix attribute/program
  attribute/device attribute/reversals attribute/runs attribute/significance attribute/undefined
  USES experiment)
# Each mechanism registers itself, so nothing refers to its object.
target_link_libraries(fpmatrix_attribute PUBLIC "$<LINK_LIBRARY:WHOLE_ARCHIVE,fpmatrix_mechanisms>")
fpmatrix_library(report report report/results report/explanation USES attribute)
fpmatrix_library(study study study/kernel study/program USES report)
fpmatrix_library(check check USES study)

file(GLOB commands CONFIGURE_DEPENDS commands/*.cpp)
add_executable(fpmatrix ${commands})
target_link_libraries(fpmatrix PRIVATE CLI11::CLI11 fpmatrix_check)
target_precompile_headers(fpmatrix REUSE_FROM fpmatrix_precompiled)
add_dependencies(fpmatrix fpmatrix-reference fpmatrix-cuda-runner fpmatrix-library-runner
  fpmatrix-rounded fpmatrix-sites fpmatrix_preloaded)
if(TARGET fpmatrix-variables)
  add_dependencies(fpmatrix fpmatrix-variables)
endif()
fpmatrix_install_program(fpmatrix bin)
add_custom_command(TARGET fpmatrix POST_BUILD
  COMMAND fpmatrix --write-manual "${PROJECT_BINARY_DIR}/manual" VERBATIM)

add_subdirectory(study/problems)
