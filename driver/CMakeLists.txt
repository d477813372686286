# In the order that data flows: a library uses only those above it.
fpmatrix_library(toolchain toolchain USES support)
fpmatrix_library(plan plan USES toolchain host_ref)
fpmatrix_library(build build USES support)
fpmatrix_library(code code code/x86 code/cuda USES support)

fpmatrix_library(arrays numerics/arrays USES linear)
fpmatrix_library(verdict numerics/verdict USES linear)
fpmatrix_library(compare numerics/compare USES arrays verdict)
fpmatrix_library(order numerics/order USES linear)

fpmatrix_library(kernel subject/kernel subject/backend USES build plan code)
fpmatrix_library(program subject/program subject/project USES build toolchain)

fpmatrix_library(assembly intervene/assembly USES code)
fpmatrix_library(source intervene/source/fortran USES support)
fpmatrix_library(pin intervene/source/pin USES build toolchain)
add_subdirectory(intervene/source/sites)

fpmatrix_library(experiment experiment experiment/kernel experiment/program
  USES kernel program assembly source pin order)

fpmatrix_library(mechanisms attribute/mechanisms USES experiment)
fpmatrix_library(attribute attribute USES experiment)
# Each mechanism registers itself, so nothing refers to its object.
target_link_libraries(fpmatrix_attribute PUBLIC "$<LINK_LIBRARY:WHOLE_ARCHIVE,fpmatrix_mechanisms>")
fpmatrix_library(explain attribute/flags attribute/lines attribute/fix attribute/program USES attribute)

fpmatrix_library(report report report/results report/explanation USES explain)
fpmatrix_library(study study study/kernel study/program USES report verdict)
fpmatrix_library(check check USES study)

file(GLOB commands CONFIGURE_DEPENDS commands/*.cpp)
add_executable(fpmatrix ${commands})
target_link_libraries(fpmatrix PRIVATE CLI11::CLI11 fpmatrix_check fpmatrix_compare)
target_precompile_headers(fpmatrix REUSE_FROM fpmatrix_precompiled)
add_dependencies(fpmatrix fpmatrix-reference fpmatrix-cuda-runner fpmatrix-library-runner fpmatrix-clock)
if(TARGET fpmatrix-sites)
  add_dependencies(fpmatrix fpmatrix-sites)
endif()
set_target_properties(fpmatrix PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_custom_command(TARGET fpmatrix POST_BUILD
  COMMAND fpmatrix --write-manual "${PROJECT_BINARY_DIR}/manual" VERBATIM)
install(TARGETS fpmatrix RUNTIME DESTINATION bin)

add_subdirectory(study/problems)
