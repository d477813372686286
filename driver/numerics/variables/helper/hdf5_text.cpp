// Writes HDF5's types as text, and those of its values that are not plain numbers.

#include <fmt/ranges.h>

#include <cmath>

#include "driver/numerics/arrays/file_bytes.hpp"
#include "driver/numerics/variables/helper/hdf5_handle.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace fpmatrix::variables {
namespace {

template <class T>
T converted(hid_t type, const char* bytes, hid_t to) {
  std::string buffer(bytes, H5Tget_size(type));
  buffer.resize(std::max(buffer.size(), sizeof(T)));
  checked(H5Tconvert(type, to, 1, buffer.data(), nullptr, H5P_DEFAULT));
  return arrays::load_unaligned<T>(buffer.data());
}

std::string hexadecimal(std::string_view bytes) {
  std::string text = "bytes_";
  for (const unsigned char byte : bytes) text += fmt::format("{:02x}", byte);
  return text;
}

std::string float_text(hid_t type, const char* bytes) {
  const FloatFields fields(type);
  if (fields.fraction_bits > 64) return hexadecimal({bytes, H5Tget_size(type)});
  const auto value = converted<long double>(type, bytes, H5T_NATIVE_LDOUBLE);
  if (std::isnan(value)) return "nan";
  if (fields.fits_float()) return fmt::format("{}", static_cast<float>(value));
  return fields.fits_double() ? fmt::format("{}", static_cast<double>(value))
                              : fmt::format("{:.21g}", value);
}

std::string string_text(hid_t type, const char* bytes) {
  if (checked(H5Tis_variable_str(type)) > 0) {
    const char* text = arrays::load_unaligned<const char*>(bytes);
    return text != nullptr ? text : "";
  }
  const std::string text(bytes, H5Tget_size(type));
  const H5T_str_t padding = H5Tget_strpad(type);
  if (padding == H5T_STR_NULLTERM) return text.substr(0, text.find('\0'));
  return text.substr(0, text.find_last_not_of(padding == H5T_STR_SPACEPAD ? ' ' : '\0') + 1);
}

/// The function that encodes a dataspace was renamed in HDF5 1.12.
herr_t encode_space(hid_t space, char* bytes, std::size_t& size) {
#if H5_VERSION_GE(1, 12, 0)
  return H5Sencode2(space, bytes, &size, H5P_DEFAULT);
#else
  return H5Sencode(space, bytes, &size);
#endif
}

/// A reference holds an address, so it is written as the name of what it refers to.
std::string reference_text(hid_t type, const char* bytes, hid_t object) {
  const bool is_region = H5Tequal(type, H5T_STD_REF_DSETREG) > 0;
  if (!is_region && H5Tequal(type, H5T_STD_REF_OBJ) <= 0)
    throw Error("it holds references of a kind that is not read");
  if (std::string_view(bytes, H5Tget_size(type)).find_first_not_of('\0') == std::string_view::npos)
    return "null";
  const H5R_type_t kind = is_region ? H5R_DATASET_REGION : H5R_OBJECT;
  std::string name(checked(H5Rget_name(object, kind, bytes, nullptr, 0)), '\0');
  checked(H5Rget_name(object, kind, bytes, name.data(), name.size() + 1));
  if (!is_region) return name;
  const Handle region(H5Rget_region(object, kind, bytes));
  std::size_t size = 0;
  checked(encode_space(region, nullptr, size));
  std::string selection(size, '\0');
  checked(encode_space(region, selection.data(), size));
  return name + ' ' + hexadecimal(selection);
}

/// Quotes a string, so that the items of a list cannot run together.
std::string item_text(hid_t type, const char* bytes, hid_t object) {
  std::string text = value_text(type, bytes, object);
  if (H5Tget_class(type) != H5T_STRING) return text;
  return '"' + replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\"") + '"';
}

std::string list_text(hid_t list_type, const char* bytes, std::size_t count, hid_t object) {
  const Handle type(H5Tget_super(list_type));
  Strings items;
  for (std::size_t k = 0; k < count; ++k)
    items.push_back(item_text(type, bytes + k * H5Tget_size(type), object));
  return '[' + join(items, ", ") + ']';
}

/// Joins describe(index) for each member, in the order of their names.
template <class Describe>
std::string members_text(hid_t type, const Describe& describe) {
  Strings members;
  for (int k = 0; k < checked(H5Tget_nmembers(type)); ++k)
    members.push_back(member_name(type, k) + '=' + describe(k));
  std::sort(members.begin(), members.end());
  return '{' + join(members, ", ") + '}';
}

}  // namespace

std::string value_text(hid_t type, const char* bytes, hid_t object) {
  const std::size_t size = H5Tget_size(type);
  switch (checked(H5Tget_class(type))) {
    case H5T_INTEGER:
      if (size > sizeof(long long)) return hexadecimal({bytes, size});
      return H5Tget_sign(type) == H5T_SGN_NONE
                 ? std::to_string(converted<unsigned long long>(type, bytes, H5T_NATIVE_ULLONG))
                 : std::to_string(converted<long long>(type, bytes, H5T_NATIVE_LLONG));
    case H5T_ENUM:
      return value_text(Handle(H5Tget_super(type)), bytes, object);
    case H5T_FLOAT:
      return float_text(type, bytes);
    case H5T_STRING:
      return string_text(type, bytes);
    case H5T_REFERENCE:
      return reference_text(type, bytes, object);
    case H5T_VLEN: {
      const auto list = arrays::load_unaligned<hvl_t>(bytes);
      return list_text(type, static_cast<const char*>(list.p), list.len, object);
    }
    case H5T_ARRAY:
      return list_text(type, bytes, size / H5Tget_size(Handle(H5Tget_super(type))), object);
    case H5T_COMPOUND:
      return members_text(type, [&](unsigned k) {
        return item_text(Handle(H5Tget_member_type(type, k)), bytes + H5Tget_member_offset(type, k),
                         object);
      });
    default:
      return hexadecimal({bytes, size});
  }
}

std::string type_words(hid_t type) {
  const std::size_t bits = 8 * H5Tget_size(type);
  switch (checked(H5Tget_class(type))) {
    case H5T_INTEGER:
      return fmt::format("{}{}", H5Tget_sign(type) == H5T_SGN_NONE ? 'u' : 'i', bits);
    case H5T_FLOAT:
      if (bits == 16 && FloatFields(type).exponent_bits == 8) return "bf16";
      return fmt::format("f{}", H5Tget_precision(type));
    case H5T_ENUM:
      return "enum " + members_text(type, [&](unsigned k) {
               std::string value(bits / 8, '\0');
               checked(H5Tget_member_value(type, k, value.data()));
               return value_text(type, value.data(), -1);
             });
    case H5T_STRING:
      return "string";
    case H5T_REFERENCE:
      return "reference";
    case H5T_VLEN:
      return "list of " + type_words(Handle(H5Tget_super(type)));
    case H5T_ARRAY:
      return fmt::format("{} of {}", fmt::join(array_dimensions(type), "×"),
                         type_words(Handle(H5Tget_super(type))));
    case H5T_COMPOUND:
      return members_text(
          type, [&](unsigned k) { return type_words(Handle(H5Tget_member_type(type, k))); });
    default:
      return counted(bits / 8, "byte");
  }
}

}  // namespace fpmatrix::variables
