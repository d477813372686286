#pragma once

#include <functional>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "support/terminal.hpp"
#include "support/text.hpp"

namespace fpmatrix::commands {

/// One option. `names` uses CLI11's syntax: "-o,--output", or a bare name for a positional
/// argument. Commands describe their options as data, so that only main.cpp has to compile CLI11.
struct Option {
  std::string names;
  /// A bool is a flag. A list is an option that repeats, or the remaining positional arguments.
  std::variant<bool*, int*, double*, std::string*, Strings*> value;
  std::string help;
  std::string placeholder;  ///< "DIR", "FILE", ...
  Strings choices;
  bool required = false;
  double least = 0;            ///< The minimum value of a number.
  bool takes_several = false;  ///< Lets a list take "--input A B" as well as "--input A --input B".

  [[nodiscard]] bool is_positional() const { return !names.starts_with('-'); }
  [[nodiscard]] bool takes_value() const { return !std::holds_alternative<bool*>(value); }
  [[nodiscard]] bool repeats() const { return std::holds_alternative<Strings*>(value); }
};

/// The settings that every command receives.
struct Context {
  Painter paint;
  int jobs = 1;
  Strings program_arguments;  ///< The words after "--".
};

struct Subcommand {
  std::string name;
  std::string help;
  std::vector<Option> options;
  /// Runs the command and returns the exit status. It owns the options' values.
  std::function<int(const Context&)> run;
};

}  // namespace fpmatrix::commands
