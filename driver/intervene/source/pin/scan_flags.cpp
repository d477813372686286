#include <regex>

#include "driver/intervene/source/pin/program.hpp"
#include "driver/toolchain/command_line.hpp"

namespace fpmatrix::pin {
namespace {

/// Returns a spelling of the -std value that every libclang from 14 on accepts.
std::string known_dialect(std::string dialect) {
  for (const auto& [name, draft] : {std::pair{"++23", "++2b"},
                                    {"++26", "++2b"},
                                    {"++2c", "++2b"},
                                    {"++24", "++2b"},
                                    {"2y", "2x"},
                                    {"gnu20", "gnu2x"},
                                    {"c23", "c2x"},
                                    {"gnu23", "gnu2x"}}) {
    dialect = replace_all(dialect, name, draft);
  }
  return dialect;
}

}  // namespace

std::vector<FlagWithValue> preprocessor_options(const Strings& flags) {
  std::vector<FlagWithValue> options;
  for (const toolchain::Argument& argument :
       toolchain::front_end_arguments(flags, toolchain::default_family(toolchain::Language::c))) {
    if (argument.rule != nullptr && argument.rule->is_for_preprocessor) {
      options.push_back({argument.rule->means, argument.value});
    }
  }
  return options;
}

Strings scan_flags(const Unit& unit, bool with_target) {
  const bool is_c = unit.language == Language::c;
  Strings flags{is_c ? "-std=gnu17" : "-std=gnu++17"};
  bool is_c23 = false;
  for (const auto& [name, value] : preprocessor_options(unit.flags)) {
    if (name != "-std") {
      append(flags, {name, value});
    } else if (has_text(value, "++") != is_c) {
      flags.push_back("-std=" + known_dialect(value));
      is_c23 = flags.back().ends_with("2x");
    }
  }
  // Before version 16, libclang lacks these keywords of C23.
  if (is_c23)
    append(flags,
           {"-Dbool=_Bool", "-Dtrue=1", "-Dfalse=0", "-Dnullptr=((void*)0)", "-Dconstexpr=const"});
  // These set macros, or the sizes of types.
  static const std::regex setting(
      "-O([0-3sg]|fast)?|-m32|-m64|-pthread|-stdlib=.*|-f(no-)?(fast-math|finite-math-only|"
      "unsigned-char|signed-char|exceptions|rtti)");
  static const std::regex target("-march=.*|-m(no-)?(avx|sse|ssse|fma|f16c|bmi).*");
  for (const std::string& flag : unit.flags) {
    if (std::regex_match(flag, setting) || (with_target && std::regex_match(flag, target))) {
      flags.push_back(flag);
    }
    // With -fopenmp itself, libclang would hide the statements under each pragma.
    if (flag.ends_with("-fopenmp") || flag.starts_with("-fopenmp=") || flag == "-qopenmp" ||
        flag == "-fiopenmp") {
      flags.emplace_back("-D_OPENMP=201511");
    }
  }
  return flags;
}

}  // namespace fpmatrix::pin
