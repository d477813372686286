# Kernels and the host runner are compiled by each study. This runner needs no toolkit.
fpmatrix_helper(fpmatrix-cuda-runner runners/cuda_runner.cpp)
target_link_libraries(fpmatrix-cuda-runner PRIVATE ${CMAKE_DL_LIBS})

# BLAS, cuBLAS and OpenCL are loaded at run time, so none is needed to build.
file(GLOB libraries CONFIGURE_DEPENDS libraries/*.cpp)
add_library(fpmatrix_libraries STATIC ${libraries})
target_link_libraries(fpmatrix_libraries PUBLIC ${CMAKE_DL_LIBS})
fpmatrix_helper(fpmatrix-library-runner runners/library_runner.cpp)
target_link_libraries(fpmatrix-library-runner PRIVATE fpmatrix_libraries)

# This is preloaded into users' programs, which have no sanitizer's run-time library.
add_library(fpmatrix-clock MODULE runners/scripted_clock.cpp)
target_compile_options(fpmatrix-clock PRIVATE -fno-sanitize=all)
target_link_options(fpmatrix-clock PRIVATE -fno-sanitize=all LINKER:--as-needed)
set_target_properties(fpmatrix-clock PROPERTIES PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/fpmatrix")
install(TARGETS fpmatrix-clock LIBRARY DESTINATION libexec/fpmatrix)
