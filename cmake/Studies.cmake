# study-NAME runs the matrix variants/matrices/NAME.json.
file(GLOB matrices CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/variants/matrices/*.json")
foreach(matrix IN LISTS matrices)
  cmake_path(GET matrix STEM name)
  add_custom_target(study-${name}
    COMMAND fpmatrix study --matrix ${name} --output reports/latest
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" USES_TERMINAL VERBATIM)
endforeach()
