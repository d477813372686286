// Takes the place of netcdf_file.cpp in a build without the netCDF library.

#include "driver/numerics/variables/helper/files.hpp"
#include "support/error.hpp"

namespace fpmatrix::variables {

Variables read_netcdf(const fs::path& file, bool is_classic) {
  if (!is_classic) return read_hdf5(file);
  throw Error("this fpmatrix was built without netCDF: apt install libnetcdf-dev, and build again");
}

std::string netcdf_version() {
  return "";
}

}  // namespace fpmatrix::variables
