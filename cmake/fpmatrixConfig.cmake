# Installed in PREFIX/share/fpmatrix/cmake.
if(NOT TARGET fpmatrix::fpmatrix)
  file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}/../../../bin/fpmatrix" _fpmatrix_command)
  add_executable(fpmatrix::fpmatrix IMPORTED GLOBAL)
  set_target_properties(fpmatrix::fpmatrix PROPERTIES IMPORTED_LOCATION "${_fpmatrix_command}")
  unset(_fpmatrix_command)
endif()
include("${CMAKE_CURRENT_LIST_DIR}/fpmatrixAdd.cmake")
