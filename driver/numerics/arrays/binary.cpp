// Reads raw binary files and NumPy's .npy files, which are a Python dictionary and then raw binary.

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstring>

#include "driver/numerics/arrays/readers.hpp"
#include "support/error.hpp"

namespace fpmatrix::arrays {
namespace {

template <class T>
void view_aligned(const void* data, std::size_t count, bool complex, Array& array) {
  array.view = complex ? linear::vector_view(static_cast<const std::complex<T>*>(data), count / 2)
                       : linear::vector_view(static_cast<const T*>(data), count);
}

/// Makes the array a vector of the scalars convert(0) to convert(count - 1).
template <class Convert>
void view_converted(std::size_t count, bool complex, Array& array, const Convert& convert) {
  using T = decltype(convert(0));
  const std::shared_ptr<char> buffer = make_buffer(count * sizeof(T));
  PageLimiter pages;
  for (std::size_t k = 0; k < count; ++k) {
    reinterpret_cast<T*>(buffer.get())[k] = convert(k);
    pages.add(sizeof(T));
  }
  array.storage = buffer;
  view_aligned<T>(buffer.get(), count, complex, array);
}

template <class T>
void view_scalars(std::string_view data, bool complex, Array& array) {
  const std::size_t count = data.size() / sizeof(T);
  if (reinterpret_cast<std::uintptr_t>(data.data()) % sizeof(T) == 0)
    return view_aligned<T>(data.data(), count, complex, array);
  view_converted(count, complex, array,
                 [&](std::size_t k) { return load_unaligned<T>(&data[k * sizeof(T)]); });
}

void view_floats(std::string_view data, const ElementType& type, Array& array) {
  array.format = type.format;
  if (type.format.bytes == 4) return view_scalars<float>(data, type.complex, array);
  if (type.format.bytes == 8) return view_scalars<double>(data, type.complex, array);
  std::vector<float> decoded(1 << 16);
  for (std::size_t k = 0; k < decoded.size(); ++k) {
    const auto bits = static_cast<std::uint16_t>(k);
    decoded[k] = static_cast<float>(type.format.decode(reinterpret_cast<const char*>(&bits)));
  }
  view_converted(data.size() / 2, false, array, [&](std::size_t k) {
    return decoded[load_unaligned<std::uint16_t>(&data[2 * k])];
  });
}

void widen_integers(std::string_view data, std::size_t size, bool is_signed, Array& array) {
  const std::size_t count = data.size() / size;
  const auto long_numbers = std::make_shared<LongNumbers>();
  view_converted(count, false, array, [&](std::size_t k) {
    const bool negative = is_signed && static_cast<signed char>(data[k * size + size - 1]) < 0;
    std::uint64_t bits = negative ? ~std::uint64_t{0} : 0;
    std::memcpy(&bits, &data[k * size], size);
    const std::uint64_t magnitude = negative ? -bits : bits;
    if (magnitude > std::uint64_t{1} << 53) {
      long_numbers->starts.resize(count);
      long_numbers->starts[k] =
          long_numbers->add(fmt::format("{}{}", negative ? "-" : "", magnitude));
    }
    return (negative ? -1 : 1) * static_cast<double>(magnitude);
  });
  if (!long_numbers->starts.empty()) array.long_numbers = long_numbers;
}

struct NpyHeader {
  std::string type;  ///< A type code such as "f4", without the byte order.
  bool big_endian = false;
  bool fortran_order = false;
  std::vector<std::size_t> shape;
  std::string_view data;
};

/// Returns the text that follows `'key':` in the dictionary.
std::string_view npy_field(std::string_view dictionary, std::string_view key) {
  const std::size_t colon = dictionary.find(':', dictionary.find(key));
  if (colon == std::string_view::npos) throw Error("its .npy header has no '{}'", key);
  return trim(dictionary.substr(colon + 1));
}

std::vector<std::size_t> npy_shape(std::string_view field) {
  const std::size_t end = field.find(')');
  if (!field.starts_with('(') || end == std::string_view::npos) {
    throw Error("its .npy header has a damaged shape");
  }
  std::vector<std::size_t> shape;
  for (std::string_view length : split(field.substr(1, end - 1), ',')) {
    length = trim(length);
    if (length.empty()) continue;
    if (std::from_chars(length.data(), length.data() + length.size(), shape.emplace_back()).ec !=
        std::errc()) {
      throw Error("its .npy header has a damaged shape");
    }
  }
  return shape;
}

NpyHeader read_npy_header(std::string_view bytes) {
  if (!std::string_view("\x93NUMPY").starts_with(bytes.substr(0, 6))) {
    throw Error("it does not start as a .npy file does");
  }
  if (bytes.size() < 12) throw Error("it is cut off inside its .npy header");
  const std::size_t start = bytes[6] == 1 ? 10 : 12;
  const std::size_t length = bytes[6] == 1 ? load_unaligned<std::uint16_t>(&bytes[8])
                                           : load_unaligned<std::uint32_t>(&bytes[8]);
  if (bytes.size() < start + length) throw Error("it is cut off inside its .npy header");
  const std::string_view dictionary = bytes.substr(start, length);
  const std::string_view type = npy_field(dictionary, "descr");
  const std::size_t type_end = type.find_first_of("'\"", 1);
  if (type.starts_with('[') || type_end == std::string_view::npos || type_end < 2) {
    throw Error("it holds records: save one field as a plain array");
  }
  return {std::string(type.substr(2, type_end - 2)), type[1] == '>',
          npy_field(dictionary, "fortran_order").starts_with("True"),
          npy_shape(npy_field(dictionary, "shape")), bytes.substr(start + length)};
}

void check_length(const NpyHeader& header, std::size_t element_size) {
  std::size_t wanted = element_size;
  for (const std::size_t length : header.shape) {
    if (__builtin_mul_overflow(wanted, length, &wanted))
      throw Error("its shape is impossibly large");
  }
  if (wanted == 0) throw Error("its array has no elements");
  if (header.data.size() < wanted) {
    throw Error("it is cut off: it has {} of its {} bytes of data", header.data.size(), wanted);
  }
  if (header.data.size() > wanted) {
    throw Error("{} follow its array: were several saved to one file?",
                counted(header.data.size() - wanted, "byte"));
  }
}

/// Copies Fortran-ordered data into C order. A view's strides can describe only two dimensions.
void copy_in_c_order(std::string_view data, const std::vector<std::size_t>& shape, std::size_t size,
                     char* moved) {
  // Neighbours in one order are far apart in the other, so the copy goes by tiles of the first and
  // last dimensions. Each tile touches few pages on both sides.
  constexpr std::size_t tile = 16;
  const std::size_t first = shape.front();
  const std::size_t last = shape.back();
  const std::size_t middle = data.size() / size / first / last;
  PageLimiter pages;
  for (std::size_t i0 = 0; i0 < first; i0 += tile) {
    for (std::size_t k0 = 0; k0 < last; k0 += tile) {
      for (std::size_t from = 0; from < middle; ++from) {
        std::size_t to = 0;
        for (std::size_t rest = from, axis = 1; axis + 1 < shape.size(); rest /= shape[axis++])
          to = to * shape[axis] + rest % shape[axis];
        for (std::size_t i = i0; i < std::min(first, i0 + tile); ++i) {
          for (std::size_t k = k0; k < std::min(last, k0 + tile); ++k) {
            std::memcpy(&moved[((i * middle + to) * last + k) * size],
                        &data[((k * middle + from) * first + i) * size], size);
          }
        }
        pages.add(tile * (first + last) * size);
      }
    }
  }
}

void swap_bytes(std::string_view data, std::size_t scalar_size, char* swapped) {
  PageLimiter pages;
  for (std::size_t at = 0; at < data.size(); at += scalar_size) {
    std::reverse_copy(&data[at], &data[at] + scalar_size, swapped + at);
    pages.add(scalar_size);
  }
}

}  // namespace

void read_npy(std::string_view bytes, Array& array) {
  NpyHeader header = read_npy_header(bytes);
  if (!contains(split("f2 f4 f8 c8 c16 i1 i2 i4 i8 u1 u2 u4 u8 b1", ' '), header.type)) {
    throw Error("it holds NumPy type '{}', not integers or floats of up to 64 bits", header.type);
  }
  const char kind = header.type[0];
  const std::size_t size = std::stoul(header.type.substr(1));
  const std::size_t scalar_size = kind == 'c' ? size / 2 : size;
  check_length(header, size);
  std::erase(header.shape, 1);

  const bool reorder = header.fortran_order && header.shape.size() > 2;
  const auto rewrite = [&](const auto& copy_to) {
    const std::shared_ptr<char> copy = make_buffer(header.data.size());
    copy_to(copy.get());
    array.storage = copy;
    header.data = {copy.get(), header.data.size()};
  };
  if (reorder) rewrite([&](char* copy) { copy_in_c_order(header.data, header.shape, size, copy); });
  if (header.big_endian) rewrite([&](char* copy) { swap_bytes(header.data, scalar_size, copy); });
  array.encoding = Encoding::npy;
  if (kind == 'f' || kind == 'c') {
    const auto format = element_type_named(fmt::format("f{}", 8 * scalar_size)).format;
    view_floats(header.data, {format, kind == 'c'}, array);
  } else {
    widen_integers(header.data, size, kind == 'i', array);
  }
  const std::size_t columns = header.shape.size() > 1 ? header.shape.back() : 1;
  const bool by_columns = header.fortran_order && !reorder;
  array.reshape(array.view.size() / columns, columns,
                by_columns ? linear::Order::column_major : linear::Order::row_major);
  array.shape = header.shape;
}

void read_raw(std::string_view bytes, const ElementType& type, Array& array) {
  if (bytes.size() > 8 && load_unaligned<std::uint32_t>(bytes.data()) == bytes.size() - 8 &&
      bytes.ends_with(bytes.substr(0, 4))) {
    bytes = bytes.substr(4, bytes.size() - 8);
    array.notes.emplace_back("read as one Fortran unformatted record");
  }
  const std::size_t size = type.format.bytes * (type.complex ? 2 : 1);
  if (bytes.size() % size != 0) {
    throw Error("its {} are no whole number of {}-byte elements: it is cut off, or of another type",
                counted(bytes.size(), "byte"), size);
  }
  array.encoding = Encoding::raw;
  if (type.integer != 0) {
    widen_integers(bytes, size, type.integer == 'i', array);
  } else {
    view_floats(bytes, type, array);
  }
  array.reshape(array.view.size(), 1, linear::Order::row_major);
}

}  // namespace fpmatrix::arrays
