# Kernels and the host runner are compiled by each study. This runner needs no toolkit.
fpmatrix_helper(fpmatrix-cuda-runner runners/cuda_runner.cpp)
target_link_libraries(fpmatrix-cuda-runner PRIVATE ${CMAKE_DL_LIBS})
