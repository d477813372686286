#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "driver/numerics/arrays/file_bytes.hpp"
#include "host_ref/format.hpp"
#include "host_ref/linear/matrix_view.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace fpmatrix::arrays {

enum class Encoding { npy, text, raw };

/// Text that is not among a table's numbers: a title, a header, a comment or a row's label.
struct Caption {
  std::size_t line = 0;
  std::string text;
  bool is_comment = false;
  /// The number of table rows above it, or `below_table` if that is all of them.
  std::size_t rows_above = 0;

  static constexpr std::size_t below_table = -1;
};

/// The spellings of the numbers that a double may not hold in full, such as 64-bit integers.
struct LongNumbers {
  std::string spellings = std::string(1, '\0');  ///< Each ends with a null character.
  std::vector<std::size_t> starts;  ///< For each scalar, the start of its spelling, or 0 for none.
  int scale = 0;                    ///< The power of ten that multiplies every spelling.

  /// Stores a spelling, and returns its start.
  std::size_t add(std::string_view spelling);
};

/// The numbers read from one file. A large binary file is memory-mapped if it needs no conversion.
struct Array {
  std::string name;
  Encoding encoding = Encoding::raw;
  /// Dimensions beyond two are folded into the rows. `view.digits` bounds the precision that
  /// printing as text can have lost.
  linear::MatrixView view;
  std::vector<std::size_t> shape;  ///< Omits dimensions of length 1.
  std::shared_ptr<const void> storage;

  /// Unset for integers, and for text with too few digits to show the format.
  std::optional<host_ref::Format> format;
  bool fits_f32 = false;  ///< Whether the file is text that could have been printed from floats.
  /// Whether the text was evidently rounded to `view.digits`. "0.5 0.25" is more likely exact.
  bool looks_rounded = false;
  linear::Digits printed;  ///< The digits that text kept, even if they identify every double.
  std::shared_ptr<const LongNumbers> long_numbers;  ///< Null if there are none.

  std::vector<Caption> captions;  ///< The titles, headers and comments, in order.
  std::vector<Caption> labels;    ///< One for each row, or none.
  bool has_decimal_commas = false;
  Strings headings;  ///< The cells of the line above a text table, if it was skipped.
  Strings notes;     ///< Remarks for the user, such as which lines were skipped.

  [[nodiscard]] bool is_vector() const { return shape.size() <= 1; }
  /// Returns the spelling of the scalar at an offset in `view`, or "" if it is not a long number.
  [[nodiscard]] std::string_view long_spelling(std::size_t offset) const;
  /// Returns text such as "3×4" or "12 elements".
  [[nodiscard]] std::string describe_shape() const;
  /// Lays out a vector's elements as a matrix. Throws Error if their number is wrong.
  void reshape(std::size_t rows, std::size_t columns, linear::Order order);
  /// If `fits_f32` is set, replaces each value with the nearest float.
  void read_as_floats();
};

struct ElementType {
  host_ref::Format format;
  bool complex = false;
  char integer = 0;  ///< 'i' or 'u' for a signed or unsigned integer as wide as `format`.
};

/// Returns the type for a name such as "f32", "c64" or "double". Throws Error for an unknown name.
ElementType element_type_named(const std::string& name);

struct ReadOptions {
  std::optional<ElementType> raw_type;
  bool flat_text = false;  ///< Allows lines of any length, as where Fortran wraps a long record.
};

/// `netcdf` is a classic netCDF file: a netCDF-4 file is an HDF5 file. `unsupported` is a known
/// format that has no reader, and `raw` is any other binary file.
enum class FileKind { npy, text, raw, hdf5, netcdf, unsupported };

FileKind kind_of(const FileBytes& file);

/// An archive or a data format that is not one plain array.
struct ContainerFormat {
  std::string_view what;    ///< Text such as "a FITS file".
  std::string_view advice;  ///< How to get one array out of it.
  FileKind kind = FileKind::unsupported;
};

std::optional<ContainerFormat> container_of(std::string_view bytes);

/// Reads a .npy, text or raw binary file, detecting which from its content. On failure, throws an
/// Error that names the file and the cause.
Array read_array(const FileBytes& file, const ReadOptions& options);

}  // namespace fpmatrix::arrays
