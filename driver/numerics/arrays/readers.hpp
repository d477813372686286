#pragma once

#include <string_view>

#include "driver/numerics/arrays/array.hpp"

namespace fpmatrix::arrays {

// Each reader fills `array`, whose `storage` must own `bytes`. On failure it throws an Error that
// does not name the file.
void read_npy(std::string_view bytes, Array& array);
void read_raw(std::string_view bytes, const ElementType& type, Array& array);
void read_text(std::string_view bytes, bool flat, Array& array);

/// Marks the view as lossless if the printed digits identify each of its numbers exactly.
void mark_lossless_if_exact(linear::MatrixView& view);

/// Makes the array a vector of these scalars, in real and imaginary pairs if `complex`.
template <class T>
void own_values(std::vector<T> scalars, bool complex, Array& array) {
  const auto owned = std::make_shared<const std::vector<T>>(std::move(scalars));
  array.storage = owned;
  array.view = complex
                   ? linear::vector_view(reinterpret_cast<const std::complex<T>*>(owned->data()),
                                         owned->size() / 2)
                   : linear::vector_view(owned->data(), owned->size());
}

}  // namespace fpmatrix::arrays
