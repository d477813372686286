// Presents the array of a .npy file as variables.

#include "driver/numerics/variables/variable.hpp"

namespace fpmatrix::variables {
namespace {

/// Copies a slab. An array has no chunks, so the slab's values follow each other along the rows.
template <class T>
void copy_slab(const arrays::Array& array, int part, std::size_t first, std::size_t count, T* to) {
  const linear::MatrixView& view = array.view;
  arrays::PageLimiter pages;
  std::size_t row = first / view.columns;
  std::size_t column = first % view.columns;
  arrays::limit_resident_pages();
  for (std::size_t k = 0; k < count; ++k) {
    to[k] = static_cast<T>(view.at(row, column, part));
    if (view.column_stride > view.row_stride) pages.add(view.column_stride);
    if (++column == view.columns) std::tie(row, column) = std::pair(row + 1, 0);
  }
}

Reader reader_of(const arrays::Array& array, int part, const Shape& shape) {
  return [=](const Slab& slab, ValueKind kind, Block& block) {
    const std::size_t first = slab.position_of(0, shape);
    void* numbers = block.reserve_numbers(slab.size());
    if (kind == ValueKind::f32)
      return copy_slab(array, part, first, slab.size(), static_cast<float*>(numbers));
    if (kind == ValueKind::i64)
      return copy_slab(array, part, first, slab.size(), static_cast<std::int64_t*>(numbers));
    copy_slab(array, part, first, slab.size(), static_cast<double*>(numbers));
    if (kind != ValueKind::text) return;
    block.texts.clear();
    for (std::size_t k = 0; k < slab.size(); ++k) {
      const std::size_t columns = array.view.columns;
      const std::string_view spelling =
          array.long_spelling(array.view.offset((first + k) / columns, (first + k) % columns, 0));
      block.texts.push_back(spelling.empty() ? block.text_at(k, ValueKind::f64)
                                             : std::string(spelling));
    }
  };
}

}  // namespace

Variables variables_of(const arrays::Array& array) {
  // Only their spellings hold the integers past 2^53 in full.
  Variable variable{"integer", array.long_numbers ? ValueKind::text : ValueKind::i64};
  if (array.format) {
    variable = {std::string(array.format->name),
                array.format->bytes == 8 ? ValueKind::f64 : ValueKind::f32, *array.format};
  }
  variable.shape = array.shape.empty() ? Shape{1} : array.shape;
  Variables variables;
  for (int part = 0; part < array.view.parts(); ++part) {
    variable.open = [array, part, shape = variable.shape] { return reader_of(array, part, shape); };
    variables[!array.view.is_complex() ? "" : part == 0 ? ".re" : ".im"] = variable;
  }
  return variables;
}

}  // namespace fpmatrix::variables
