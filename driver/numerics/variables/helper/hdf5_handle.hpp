#pragma once

#include <hdf5.h>

#include <string>
#include <utility>
#include <vector>

namespace fpmatrix::variables {

/// Throws Error with the HDF5 library's reason for the last failure.
[[noreturn]] void throw_hdf5_error();

/// Returns the result of a call of the HDF5 library. Throws Error if it is negative.
template <class Result>
Result checked(Result result) {
  if (result < 0) throw_hdf5_error();
  return result;
}

/// Shares the ownership of any identifier that the HDF5 library has opened.
class Handle {
 public:
  /// Throws Error if the call that gave the identifier failed.
  explicit Handle(hid_t id) : id_(checked(id)) {}
  Handle(const Handle& other) : id_(other.id_) { H5Iinc_ref(id_); }
  Handle& operator=(Handle other) {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Handle() { H5Idec_ref(id_); }

  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

/// Returns the name of a member of a compound or an enumeration.
std::string member_name(hid_t type, unsigned index);
/// Returns the dimensions of an array type.
std::vector<hsize_t> array_dimensions(hid_t type);

/// Returns one value of any type as text, which differs whenever the value does. `object` is any
/// object in the value's file.
std::string value_text(hid_t type, const char* bytes, hid_t object);
/// Returns text such as "f64", "string" or "list of i32".
std::string type_words(hid_t type);

/// The widths of a floating-point type's fields.
struct FloatFields {
  std::size_t exponent_bits = 0;
  std::size_t fraction_bits = 0;

  explicit FloatFields(hid_t type);
  [[nodiscard]] bool fits_float() const { return exponent_bits <= 8 && fraction_bits <= 23; }
  [[nodiscard]] bool fits_double() const { return exponent_bits <= 11 && fraction_bits <= 52; }
};

}  // namespace fpmatrix::variables
