// fpmatrix-variables reads HDF5 and netCDF files for the driver. On failure it prints the cause on
// stderr and exits with status 2.
//
//     compare A B TOLERANCE [IGNORE...]   prints the parts, as JSON
//     list FILE MOST_VALUES               prints the listing
//     versions                            prints the versions of its libraries, as JSON

#include <cstdlib>

#include "driver/numerics/saved/parts.hpp"
#include "driver/numerics/variables/helper/files.hpp"
#include "driver/numerics/variables/listing.hpp"

namespace fpmatrix::variables {

#ifdef FPMATRIX_WITHOUT_NETCDF
Variables read_netcdf(const fs::path& file, bool is_classic) {
  if (!is_classic) return read_hdf5(file);
  throw Error("this fpmatrix was built without netCDF: apt install libnetcdf-dev, and build again");
}

std::string netcdf_version() {
  return "";
}
#endif

namespace {

/// Reads each file. If one is netCDF then all are, so that they leave out the same bookkeeping.
std::vector<Variables> read_files(const Strings& names) {
  std::vector<arrays::ContainerFormat> formats;
  bool as_netcdf = false;
  for (const std::string& name : names) {
    formats.push_back(arrays::container_of(arrays::load_bytes(name).bytes).value());
    as_netcdf |= formats.back().kind == arrays::FileKind::netcdf || is_netcdf4(name);
  }
  std::vector<Variables> all;
  for (std::size_t k = 0; k < names.size(); ++k) {
    // The netCDF library would take a relative name such as https://x for an address.
    const fs::path file = fs::absolute(names[k]);
    const fs::path real = fs::canonical(file.parent_path()) / file.filename();
    const bool is_classic = formats[k].kind == arrays::FileKind::netcdf;
    try {
      all.push_back(as_netcdf ? read_netcdf(real, is_classic) : read_hdf5(real));
    } catch (const Error& error) {
      throw Error("{}: it is {}, but it cannot be read: {}", names[k], formats[k].what,
                  error.what());
    }
  }
  return all;
}

std::string answer(const Strings& words) {
  if (words.size() >= 4 && words[0] == "compare") {
    const std::vector<Variables> files = read_files({words[1], words[2]});
    const compare::CompareRequest request{.ignore = {words.begin() + 4, words.end()},
                                          .tolerance = std::strtod(words[3].c_str(), nullptr)};
    return dump_json(compare::to_json(compare_variables(files[0], files[1], request)));
  }
  if (words.size() == 3 && words[0] == "list")
    return listing_of(read_files({words[1]}).front(), std::stoul(words[2]));
  if (words == Strings{"versions"})
    return dump_json({{"HDF5", hdf5_version()}, {"netCDF", netcdf_version()}});
  throw Error("this program is for fpmatrix to run");
}

}  // namespace
}  // namespace fpmatrix::variables

int main(int argc, char** argv) {
  // HDF5 would look in the working folder for raw data that a file keeps in other files.
  setenv("HDF5_EXTFILE_PREFIX", "${ORIGIN}", 0);
  try {
    fmt::print("{}", fpmatrix::variables::answer({argv + 1, argv + argc}));
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", fpmatrix::message_of(error));
    return 2;
  }
}
