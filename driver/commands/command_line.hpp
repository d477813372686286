#pragma once

#include <functional>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "support/terminal.hpp"
#include "support/text.hpp"

namespace fpmatrix::commands {

/// One option, in CLI11's spelling: "-o,--output", or a bare name for a positional argument.
/// Commands describe themselves as data, so that only main.cpp pays for compiling CLI11.
struct Option {
  std::string names;
  /// A bool is a flag. A list is an option that repeats, or the remaining positional arguments.
  std::variant<bool*, int*, double*, std::string*, Strings*> value;
  std::string help;
  std::string placeholder;  ///< "DIR", "FILE", ...
  Strings choices;
  bool required = false;
  double least = 0;            ///< For numbers.
  bool takes_several = false;  ///< For a list: "--input A B" as well as "--input A --input B".

  [[nodiscard]] bool is_positional() const { return !names.starts_with('-'); }
  [[nodiscard]] bool takes_value() const { return !std::holds_alternative<bool*>(value); }
  [[nodiscard]] bool repeats() const { return std::holds_alternative<Strings*>(value); }
};

/// What every command is given.
struct Context {
  Painter paint;
  int jobs = 1;
  Strings program_arguments;  ///< The words after "--".
};

struct Subcommand {
  std::string name;
  std::string help;
  std::vector<Option> options;
  std::function<int(const Context&)>
      run;  ///< Returns the exit status, and owns the options' values.
};

}  // namespace fpmatrix::commands
