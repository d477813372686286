#pragma once

#include <array>
#include <string>

namespace fpmatrix::toolchain {

enum class Language { c, cxx, cuda, fortran };

/// Returns the name that the files in variants/compilers/ use for the language.
inline std::string name_of(Language language) {
  return std::array{"c", "c++", "cuda", "fortran"}.at(static_cast<std::size_t>(language));
}

}  // namespace fpmatrix::toolchain
