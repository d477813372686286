# The component `bundle` copies what an installation needs into lib/fpmatrix: its shared libraries,
# and what scripts/study has installed in the checkout.
get_property(programs GLOBAL PROPERTY FPMATRIX_PROGRAMS)
set(variables_helper "")
if(TARGET fpmatrix-variables)
  list(REMOVE_ITEM programs fpmatrix-variables)
  set(variables_helper "$<TARGET_FILE:fpmatrix-variables>")
endif()
list(TRANSFORM programs REPLACE ".+" "$<TARGET_FILE:\\0>")

install(CODE "
  set(checkout [==[${PROJECT_SOURCE_DIR}]==])
  set(programs [==[${programs}]==])
  set(variables_helper [==[${variables_helper}]==])
  set(is_wheel [==[${SKBUILD}]==])
  include([==[${CMAKE_CURRENT_LIST_DIR}/InstallBundle.cmake]==])" COMPONENT bundle)
