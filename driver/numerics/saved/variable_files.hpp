#pragma once

#include "driver/numerics/saved/parts.hpp"

// Reads files of variables. HDF5 and netCDF are read by the helper program fpmatrix-variables, so
// that the driver needs neither library. Each function throws an Error that names the file, or the
// library to install.
namespace fpmatrix::compare {

/// Compares two .npy files, or two files that are each HDF5 or netCDF.
Parts compare_variable_files(const FilePair& files, const CompareRequest& request);

/// Returns the listing of a .npy, HDF5 or netCDF file, as variables/listing.hpp describes it.
std::string list_variable_file(const arrays::FileBytes& file, std::size_t most_values);

/// An optional library that the helper can be built with.
struct FormatLibrary {
  std::string name;
  std::string remedy;
  std::string version;  ///< Empty if it is missing.
};

std::vector<FormatLibrary> format_libraries();

}  // namespace fpmatrix::compare
