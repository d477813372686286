#pragma once

#include <array>
#include <string>
#include "support/terminal.hpp"

namespace fpmatrix::report {

struct DiffArguments {
  std::string folder;
  std::string kernel;
  std::array<std::string, 2> variants;
  std::string precision;
  std::string view;
  bool side_by_side = false;
  bool all = false;
};

/// Prints how two variants' code differs, from a saved study.
void print_diff(const DiffArguments& arguments, const Painter& paint);

}  // namespace fpmatrix::report
