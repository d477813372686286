# Within another project, fpmatrix is built apart. So it adds no options, libraries or install rules
# there, and the flags under study cannot reach the code that measures them.
include(ExternalProject)

set(binaries "${CMAKE_CURRENT_BINARY_DIR}/build")
ExternalProject_Add(fpmatrix-build
  SOURCE_DIR "${CMAKE_CURRENT_SOURCE_DIR}"
  BINARY_DIR "${binaries}"
  CMAKE_GENERATOR Ninja
  CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS= -DCMAKE_EXE_LINKER_FLAGS=
    -DCMAKE_CXX_FLAGS_RELEASE=-O1 -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0
    ${FPMATRIX_CMAKE_ARGS}
  BUILD_COMMAND "${CMAKE_COMMAND}" --build . --target fpmatrix
  BUILD_ALWAYS ON
  INSTALL_COMMAND ""
  USES_TERMINAL_BUILD ON)

add_executable(fpmatrix::fpmatrix IMPORTED GLOBAL)
set_target_properties(fpmatrix::fpmatrix PROPERTIES IMPORTED_LOCATION "${binaries}/bin/fpmatrix")
add_dependencies(fpmatrix::fpmatrix fpmatrix-build)
include("${CMAKE_CURRENT_LIST_DIR}/fpmatrixAdd.cmake")
