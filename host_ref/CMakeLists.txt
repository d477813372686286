fpmatrix_library(host_ref . USES support)

# This library is optimised in every build, because it visits every term of every product.
fpmatrix_library(linear linear USES host_ref)
target_compile_options(fpmatrix_linear PRIVATE -O2)
set_target_properties(fpmatrix_linear PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)

fpmatrix_library(reference reference USES host_ref)
target_include_directories(fpmatrix_reference PUBLIC "${MPFR_INCLUDE_DIR}" include ../kernels/include)
target_link_libraries(fpmatrix_reference PUBLIC "${MPFR_LIBRARY}")

# Kernels are loaded into this program and find Exact in it, so a study needs no MPFR headers.
fpmatrix_helper(fpmatrix-reference program/main.cpp)
target_link_libraries(fpmatrix-reference PRIVATE
  "$<LINK_LIBRARY:WHOLE_ARCHIVE,fpmatrix_reference>" ${CMAKE_DL_LIBS})
target_precompile_headers(fpmatrix-reference REUSE_FROM fpmatrix_precompiled)
set_target_properties(fpmatrix-reference PROPERTIES ENABLE_EXPORTS ON)

fpmatrix_helper(fpmatrix-rounded program/rounded.cpp)
target_include_directories(fpmatrix-rounded PRIVATE "${MPFR_INCLUDE_DIR}")
target_link_libraries(fpmatrix-rounded PRIVATE "${MPFR_LIBRARY}")

# With this option a program's RPATH also serves its libraries, so a bundled MPFR finds its GMP.
foreach(program fpmatrix-reference fpmatrix-rounded)
  target_link_options(${program} PRIVATE LINKER:--disable-new-dtags)
endforeach()
