# Kernels and the host runner are compiled by each study. This runner needs no toolkit.
fpmatrix_helper(fpmatrix-cuda-runner runners/cuda_runner.cpp)
target_link_libraries(fpmatrix-cuda-runner PRIVATE ${CMAKE_DL_LIBS})

# BLAS, cuBLAS and OpenCL are loaded at run time, so none is needed to build.
file(GLOB libraries CONFIGURE_DEPENDS libraries/*.cpp)
add_library(fpmatrix_libraries STATIC ${libraries})
target_link_libraries(fpmatrix_libraries PUBLIC ${CMAKE_DL_LIBS})
fpmatrix_helper(fpmatrix-library-runner runners/library_runner.cpp)
target_link_libraries(fpmatrix-library-runner PRIVATE fpmatrix_libraries)

fpmatrix_helper(fpmatrix-compile runners/compiler_client.cpp)
target_link_options(fpmatrix-compile PRIVATE LINKER:--as-needed)

# These are preloaded into users' programs and compilers, which have no sanitizer's run-time library.
add_library(fpmatrix-clock MODULE runners/scripted_clock.cpp)
add_library(fpmatrix-digits MODULE runners/all_digits.cpp)
add_library(fpmatrix-files MODULE runners/file_guard.cpp)
add_library(fpmatrix-loader MODULE runners/loader.cpp)
add_library(fpmatrix-maths MODULE runners/maths_calls.cpp)
add_library(fpmatrix-server MODULE runners/compiler_server.cpp)
add_custom_target(fpmatrix_preloaded)
add_dependencies(fpmatrix_preloaded fpmatrix-compile)
foreach(library fpmatrix-clock fpmatrix-digits fpmatrix-files fpmatrix-loader fpmatrix-maths fpmatrix-server)
  add_dependencies(fpmatrix_preloaded ${library})
  target_compile_options(${library} PRIVATE -O1 -fno-sanitize=all -fno-exceptions -U_FORTIFY_SOURCE)
  target_link_options(${library} PRIVATE -fno-sanitize=all LINKER:--as-needed)
  target_link_libraries(${library} PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(${library} PROPERTIES PREFIX ""
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/fpmatrix")
  install(TARGETS ${library} LIBRARY DESTINATION libexec/fpmatrix)
endforeach()
set_target_properties(fpmatrix-files PROPERTIES CXX_VISIBILITY_PRESET hidden)
# It passes calls on to libm, which a program may otherwise load only for a plugin.
target_link_options(fpmatrix-maths PRIVATE LINKER:--no-as-needed,-lm,--as-needed)
