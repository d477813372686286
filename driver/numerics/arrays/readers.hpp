#pragma once

#include <string_view>

#include "driver/numerics/arrays/array.hpp"

namespace fpmatrix::arrays {

// Each fills an array whose `storage` holds `bytes`, and throws Error without the file's name.
void read_npy(std::string_view bytes, Array& array);
void read_raw(std::string_view bytes, const ElementType& type, Array& array);
void read_text(std::string_view bytes, bool flat, Array& array);

/// Marks the view lossless if its digits single out every one of its numbers.
void forget_harmless_digits(linear::MatrixView& view);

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
