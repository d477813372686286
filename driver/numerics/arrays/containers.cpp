// Recognises archives and data formats that would otherwise be misread as raw numbers or as text.

#include <array>

#include "driver/numerics/arrays/readers.hpp"

namespace fpmatrix::arrays {
namespace {

using namespace std::string_view_literals;

/// Bytes at a fixed offset. A negative offset counts from the end of the file.
struct Magic {
  std::string_view bytes;
  std::ptrdiff_t offset = 0;

  [[nodiscard]] bool is_in(std::string_view file) const {
    const std::ptrdiff_t start = offset < 0 ? std::ssize(file) + offset : offset;
    return start >= 0 && start <= std::ssize(file) && file.substr(start).starts_with(bytes);
  }
};

struct Container {
  std::string_view what;
  std::string_view advice;
  Magic magic;
  Magic confirmation;  ///< Raw numbers could match a short `magic` by chance, but not both.
};

constexpr auto from_netcdf =
    "save one variable, as with np.save(OUT, netCDF4.Dataset(FILE)[NAME][:].data)"sv;
constexpr auto from_hdf5 = "save one dataset, as with np.save(OUT, h5py.File(FILE)[NAME])"sv;
constexpr auto from_matlab = "save one variable, as with writematrix or save -ascii -double"sv;
constexpr auto from_r = "save one array, as with write.csv"sv;
constexpr auto from_any = "save the array alone as .npy or CSV"sv;

constexpr auto containers = std::to_array<Container>({
    {"a netCDF classic file (CDF-1)", from_netcdf, {"CDF\1"}, {"\0\0\0"sv, 8}},
    {"a netCDF 64-bit offset file (CDF-2)", from_netcdf, {"CDF\2"}, {"\0\0\0"sv, 8}},
    {"a netCDF 64-bit data file (CDF-5)", from_netcdf, {"CDF\5"}, {"\0\0\0"sv, 12}},
    {"a MATLAB MAT-file", from_matlab, {"MATLAB "}, {" MAT-file", 10}},
    {"an Octave binary file", from_matlab, {"Octave-1-"}},
    {"an HDF4 file", from_any, {"\x0e\x03\x13\x01"}},
    {"a FITS file",
     "save its data, as with np.save(OUT, astropy.io.fits.getdata(FILE))",
     {"SIMPLE  =  "},
     {"T", 29}},
    {"a GRIB file", "save one field, as with grib_get_data", {"GRIB"}, {"7777", -4}},
    {"a Parquet file",
     "convert it, as with pandas.read_parquet(FILE).to_csv(OUT)",
     {"PAR1"},
     {"PAR1", -4}},
    {"an Arrow or Feather file",
     "convert it, as with pandas.read_feather(FILE).to_csv(OUT)",
     {"ARROW1\0\0"sv}},
    {"a safetensors file", from_any, {"\0\0\0\0{\""sv, 4}},
    {"a Python pickle", from_any, {"\x80\x04\x95"}, {".", -1}},
    {"a Python pickle", from_any, {"\x80\x05\x95"}, {".", -1}},
    {"an R data file", from_r, {"RDX"}, {"\nX\n", 4}},
    {"an R data file", from_r, {"X\n\0\0\0"sv}},
    {"an SQLite database", from_any, {"SQLite format 3\0"sv}},
    {"an .xls or other Microsoft Office file", from_any, {"\xd0\xcf\x11\xe0\xa1\xb1"}},
    {"a TIFF image", from_any, {"II*\0"sv}},
    {"a TIFF image", from_any, {"MM\0*"sv}},
    {"a PNG image", from_any, {"\x89PNG\r\n"}},
    {"a zip archive, as .npz, .pt and .xlsx files are",
     "unzip it, or save the array alone as .npy or CSV",
     {"PK\3\4"}},
    {"a tar archive", "unpack it with tar -xf", {"ustar\0"sv, 257}},
    {"a tar archive", "unpack it with tar -xf", {"ustar  \0"sv, 257}},
    {"compressed with bzip2", "unpack it with bunzip2", {"BZh"}, {"1AY&SY", 4}},
    {"compressed with xz",
     "unpack it with unxz",
     {"\xfd"
      "7zXZ\0"sv}},
    {"compressed with Zstandard", "unpack it with unzstd", {"\x28\xb5\x2f\xfd"}},
});

/// HDF5's magic may follow a block of the user's own, whose size is a power of two from 512.
bool is_hdf5(std::string_view bytes) {
  for (std::ptrdiff_t at = 0; at < std::ssize(bytes); at = std::max<std::ptrdiff_t>(2 * at, 512)) {
    if (Magic{"\x89HDF\r\n\x1a\n", at}.is_in(bytes)) return true;
  }
  return false;
}

/// gzip's magic has only three bytes, so its flags and its compression level are checked too.
bool is_gzip(std::string_view bytes) {
  return bytes.size() >= 18 && bytes.starts_with("\x1f\x8b\x08") && (bytes[3] & 0xe0) == 0 &&
         (bytes[8] & ~6) == 0;
}

bool is_utf16(std::string_view bytes) {
  return bytes.size() >= 8 && ((bytes.starts_with("\xff\xfe") && bytes[5] == 0 && bytes[7] == 0) ||
                               (bytes.starts_with("\xfe\xff") && bytes[4] == 0 && bytes[6] == 0));
}

}  // namespace

std::optional<ContainerFormat> container_of(std::string_view bytes) {
  for (const Container& container : containers) {
    if (container.magic.is_in(bytes) && container.confirmation.is_in(bytes)) {
      return ContainerFormat{
          container.what, container.advice,
          container.advice == from_netcdf ? FileKind::netcdf : FileKind::unsupported};
    }
  }
  if (is_hdf5(bytes)) return ContainerFormat{"an HDF5 or netCDF-4 file", from_hdf5, FileKind::hdf5};
  if (is_gzip(bytes)) return ContainerFormat{"compressed with gzip", "unpack it with gunzip"};
  if (is_utf16(bytes)) return ContainerFormat{"UTF-16 text", "save it as UTF-8"};
  return std::nullopt;
}

}  // namespace fpmatrix::arrays
