# The helper loads libclang when it runs.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
fpmatrix_helper(fpmatrix-sites ${sources})
target_link_libraries(fpmatrix-sites PRIVATE fpmatrix_intervene ${CMAKE_DL_LIBS})
target_precompile_headers(fpmatrix-sites REUSE_FROM fpmatrix_precompiled)
