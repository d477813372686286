# Without HDF5 there is no helper, and compare says what to install. netCDF is optional beside it.
find_path(HDF5_HEADER_DIR hdf5.h PATH_SUFFIXES hdf5/serial)
find_library(HDF5_C_LIBRARY NAMES hdf5_serial hdf5)
if(NOT HDF5_HEADER_DIR OR NOT HDF5_C_LIBRARY)
  message(STATUS "No HDF5 (libhdf5-dev): HDF5 and netCDF files will not be read")
  return()
endif()

fpmatrix_helper(fpmatrix-variables main.cpp hdf5_file.cpp hdf5_handle.cpp hdf5_text.cpp)
target_include_directories(fpmatrix-variables SYSTEM PRIVATE "${HDF5_HEADER_DIR}")
target_link_libraries(fpmatrix-variables PRIVATE fpmatrix_numerics "${HDF5_C_LIBRARY}")

find_path(NETCDF_HEADER_DIR netcdf.h)
find_library(NETCDF_C_LIBRARY netcdf)
if(NOT NETCDF_HEADER_DIR OR NOT NETCDF_C_LIBRARY)
  message(STATUS "No netCDF (libnetcdf-dev): classic netCDF files will not be read")
  set_source_files_properties(main.cpp PROPERTIES
    COMPILE_DEFINITIONS FPMATRIX_WITHOUT_NETCDF)
else()
  target_sources(fpmatrix-variables PRIVATE netcdf_file.cpp)
  target_include_directories(fpmatrix-variables SYSTEM PRIVATE "${NETCDF_HEADER_DIR}")
  target_link_libraries(fpmatrix-variables PRIVATE "${NETCDF_C_LIBRARY}")
endif()
target_precompile_headers(fpmatrix-variables REUSE_FROM fpmatrix_precompiled)
