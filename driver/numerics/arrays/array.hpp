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

/// The numbers of one file. Those of a binary file stay on disk, mapped.
struct Array {
  std::string name;
  Encoding encoding = Encoding::raw;
  /// More than two dimensions are folded into the rows. `digits` is the most that text can have
  /// lost.
  linear::MatrixView view;
  std::vector<std::size_t> shape;  ///< Without the dimensions of length 1.
  std::shared_ptr<const void> storage;

  /// Unset for integers, and for text too short to show it.
  std::optional<host_ref::Format> format;
  bool fits_f32 = false;  ///< Text that floats could have printed.
  /// Whether the text was evidently cut to `view.digits`. "0.5 0.25" is more likely exact.
  bool looks_rounded = false;
  Strings headings;  ///< The cells of the line above a text table, if it was skipped.
  Strings notes;     ///< Lines skipped, and the like.

  [[nodiscard]] bool is_vector() const { return shape.size() <= 1; }
  /// "3×4", or "12 elements".
  [[nodiscard]] std::string describe_shape() const;
  /// Lays out a vector's elements as a matrix. Throws Error if their number is wrong.
  void reshape(std::size_t rows, std::size_t columns, linear::Order order);
  /// Takes text that fits_f32 to mean the nearest floats.
  void read_as_floats();
};

struct ElementType {
  host_ref::Format format;
  bool complex = false;
};

/// "f32", "c64", "double", ... Throws Error for an unknown name.
ElementType element_type_named(const std::string& name);

struct ReadOptions {
  std::optional<ElementType> raw_type;
  bool flat_text = false;  ///< Line breaks mean nothing, as where Fortran wraps a long record.
};

/// The content decides between .npy, text and raw binary. Every fault is an Error that names the
/// file and the cause.
Array read_array(const fs::path& path, const ReadOptions& options);

}  // namespace fpmatrix::arrays
