#include "driver/numerics/variables/helper/hdf5_handle.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

namespace fpmatrix::variables {

void throw_hdf5_error() {
  std::string reason;
  const auto keep_innermost = [](unsigned, const H5E_error2_t* error, void* kept) {
    auto& text = *static_cast<std::string*>(kept);
    // The search for a plugin fails further in, but only this message names the filter.
    if (text.empty() || has_text(error->desc, "required filter")) text = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &reason);
  if (has_text(reason, "required filter"))
    reason += ": install its plugin, and name its folder in HDF5_PLUGIN_PATH";
  throw Error("{}", reason.empty() ? "the HDF5 library failed" : reason);
}

std::string member_name(hid_t type, unsigned index) {
  char* const text = H5Tget_member_name(type, index);
  if (text == nullptr) throw_hdf5_error();
  std::string name = text;
  H5free_memory(text);
  return name;
}

std::vector<hsize_t> array_dimensions(hid_t type) {
  std::vector<hsize_t> dimensions(checked(H5Tget_array_ndims(type)));
  checked(H5Tget_array_dims2(type, dimensions.data()));
  return dimensions;
}

FloatFields::FloatFields(hid_t type) {
  checked(H5Tget_fields(type, nullptr, nullptr, &exponent_bits, nullptr, &fraction_bits));
}

}  // namespace fpmatrix::variables
