#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "driver/numerics/arrays/array.hpp"
#include "host_ref/format.hpp"
#include "support/text.hpp"

// The contents of an HDF5, netCDF or .npy file, as named arrays that are read a block at a time.
namespace fpmatrix::variables {

using Shape = std::vector<std::size_t>;

/// How values are held in memory. `none` is for what has no values, such as a group or a link.
enum class ValueKind { none, f32, f64, i64, u64, text };

/// A rectangular part of a variable.
struct Slab {
  Shape start;
  Shape count;

  [[nodiscard]] std::size_t size() const;
  /// Returns the position, counted along the rows of the whole variable, of the slab's kth value.
  [[nodiscard]] std::size_t position_of(std::size_t k, const Shape& shape) const;
};

/// The values of a slab, along its rows.
class Block {
 public:
  Strings texts;

  /// Makes room for so many numbers, and returns their start.
  void* reserve_numbers(std::size_t count);
  template <class T>
  [[nodiscard]] const T* numbers() const {
    return reinterpret_cast<const T*>(bytes_.data());
  }
  /// Returns the kth value as text. A number has just enough digits to be read back.
  [[nodiscard]] std::string text_at(std::size_t k, ValueKind kind) const;

 private:
  std::vector<char> bytes_;
};

/// Reads a slab. Numbers are converted to the kind that is asked for. Throws Error on failure.
using Reader = std::function<void(const Slab&, ValueKind, Block&)>;

/// A dataset, an attribute, a member of a compound type, a group, a dimension or a link.
struct Variable {
  /// What must be equal besides shape and values, such as "f64", "group" or "link to /x". It leaves
  /// out how the values are stored: their byte order, chunks and compression.
  std::string type;
  ValueKind kind = ValueKind::none;
  host_ref::Format format = host_ref::f64;  ///< The format in which ULPs are counted.
  Shape shape;
  Shape chunk;                        ///< The shape of its chunks, or empty if it has none.
  std::size_t whole_from = SIZE_MAX;  ///< A slab must span this dimension and all later ones.
  double fill_value = NAN;            ///< The value that marks a missing number, if there is one.
  std::function<Reader()> open;

  [[nodiscard]] std::size_t size() const { return Slab{{}, shape}.size(); }
};

/// Names are paths such as "mesh/u". The member x of a compound is "u.x", and an attribute is
/// "u@units", or "@title" if it belongs to the file.
using Variables = std::map<std::string, Variable>;

/// Adds the variable. If its name is taken, as by a dataset called "u@units", it gains apostrophes.
void add_variable(Variables& variables, std::string name, Variable variable);

/// Returns the variables of a .npy file: one with no name, or ".re" and ".im".
Variables variables_of(const arrays::Array& array);

/// Visits slabs that cover two variables of one shape. Each takes about a megabyte, or one chunk.
void for_each_slab(const Variable& a, const Variable& b,
                   const std::function<void(const Slab&)>& visit);

/// Returns text such as "[3, 4]" for a position along the rows, or "" if there are no dimensions.
std::string index_words(std::size_t position, const Shape& shape);
/// Returns text such as "3×4" or "scalar".
std::string shape_words(const Shape& shape);

}  // namespace fpmatrix::variables
