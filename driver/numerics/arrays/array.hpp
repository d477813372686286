#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host_ref/format.hpp"
#include "host_ref/linear/matrix_view.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace fpmatrix::arrays {

enum class Encoding { npy, text, raw };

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
  Strings headings;  ///< The cells of the line above a text table, if it was skipped.
  Strings notes;     ///< Remarks for the user, such as which lines were skipped.

  [[nodiscard]] bool is_vector() const { return shape.size() <= 1; }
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
};

/// Returns the type for a name such as "f32", "c64" or "double". Throws Error for an unknown name.
ElementType element_type_named(const std::string& name);

struct ReadOptions {
  std::optional<ElementType> raw_type;
  bool flat_text = false;  ///< Allows lines of any length, as where Fortran wraps a long record.
};

/// Reads a .npy, text or raw binary file, detecting which from its content. On failure, throws an
/// Error that names the file and the cause.
Array read_array(const fs::path& path, const ReadOptions& options);

}  // namespace fpmatrix::arrays
