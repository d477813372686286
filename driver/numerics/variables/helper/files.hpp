#pragma once

#include "driver/numerics/variables/variable.hpp"

// Each reader lists a file's variables, and reads no values until they are asked for. On failure it
// throws an Error that does not name the file.
namespace fpmatrix::variables {

/// Returns whether the netCDF library wrote this HDF5 file.
bool is_netcdf4(const fs::path& file);
Variables read_hdf5(const fs::path& file);
Variables read_netcdf(const fs::path& file, bool is_classic);

std::string hdf5_version();
/// Returns "" if the helper was built without netCDF.
std::string netcdf_version();

}  // namespace fpmatrix::variables
