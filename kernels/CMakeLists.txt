# Kernels and the host runner are compiled by each study. This runner needs no toolkit.
fpmatrix_helper(fpmatrix-cuda-runner runners/cuda_runner.cpp)
target_link_libraries(fpmatrix-cuda-runner PRIVATE ${CMAKE_DL_LIBS})

# BLAS, cuBLAS and OpenCL are loaded at run time, so none is needed to build.
file(GLOB libraries CONFIGURE_DEPENDS libraries/*.cpp)
add_library(fpmatrix_libraries STATIC ${libraries})
target_link_libraries(fpmatrix_libraries PUBLIC ${CMAKE_DL_LIBS})
fpmatrix_helper(fpmatrix-library-runner runners/library_runner.cpp)
target_link_libraries(fpmatrix-library-runner PRIVATE fpmatrix_libraries)
