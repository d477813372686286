# In the order that data flows: a stage uses only stages above it.
fpmatrix_library(build build USES support)
fpmatrix_library(verdict verdict USES linear)
fpmatrix_library(arrays arrays USES linear)
fpmatrix_library(compare compare USES arrays verdict)
fpmatrix_library(order order USES linear)
fpmatrix_library(probe probe USES support)
fpmatrix_library(pin pin USES build probe)
add_subdirectory(sites)
fpmatrix_library(code code USES support)
fpmatrix_library(plan plan USES probe host_ref)
fpmatrix_library(backend backend USES build plan code host_ref)
fpmatrix_library(kernel kernel USES backend)
fpmatrix_library(run run USES kernel)
fpmatrix_library(attribute attribute USES plan code order)
fpmatrix_library(results results USES backend)
fpmatrix_library(program program USES build probe)
fpmatrix_library(project project USES program)
fpmatrix_library(experiment experiment USES program)
fpmatrix_library(assembly intervene/assembly USES code)
fpmatrix_library(source intervene/source USES support)
fpmatrix_library(explain explain USES experiment pin assembly source attribute)
fpmatrix_library(study study USES verdict run attribute results explain)
fpmatrix_library(check check USES study)
fpmatrix_library(report report USES results)

file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
add_executable(fpmatrix ${commands})
target_link_libraries(fpmatrix PRIVATE CLI11::CLI11
  fpmatrix_check
  fpmatrix_compare
  fpmatrix_project
  fpmatrix_study
  fpmatrix_report
)
target_precompile_headers(fpmatrix REUSE_FROM fpmatrix_precompiled)
add_dependencies(fpmatrix fpmatrix-reference fpmatrix-cuda-runner fpmatrix-library-runner fpmatrix-clock)
if(TARGET fpmatrix-sites)
  add_dependencies(fpmatrix fpmatrix-sites)
endif()
set_target_properties(fpmatrix PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_custom_command(TARGET fpmatrix POST_BUILD
  COMMAND fpmatrix --write-manual "${PROJECT_BINARY_DIR}/manual" VERBATIM)
install(TARGETS fpmatrix RUNTIME DESTINATION bin)

add_subdirectory(problems)
