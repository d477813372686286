#include <regex>

#include "driver/pin/program.hpp"

namespace fpmatrix::pin {
namespace {

/// Longer spellings come before those that they begin with.
const std::vector<Option> option_spellings{{"--system-include", "-isystem"},
                                           {"--include-path", "-I"},
                                           {"--pre-include", "-include"},
                                           {"--define-macro", "-D"},
                                           {"--undefine-macro", "-U"},
                                           {"--sysroot", "--sysroot"},
                                           {"--std", "-std"},
                                           {"-std", "-std"},
                                           {"-isystem", "-isystem"},
                                           {"-iquote", "-iquote"},
                                           {"-idirafter", "-idirafter"},
                                           {"-include", "-include"},
                                           {"-imacros", "-imacros"},
                                           {"-I", "-I"},
                                           {"-D", "-D"},
                                           {"-U", "-U"}};

/// The spellings that every libclang from 14 on takes.
std::string known_dialect(std::string dialect) {
  for (const auto& [name, draft] : {std::pair{"++23", "++2b"},
                                    {"++26", "++2b"},
                                    {"++2c", "++2b"},
                                    {"c23", "c2x"},
                                    {"gnu23", "gnu2x"}}) {
    dialect = replace_all(dialect, name, draft);
  }
  return dialect;
}

}  // namespace

std::vector<Option> preprocessor_options(const Strings& flags) {
  std::vector<Option> options;
  for (auto flag = flags.begin(); flag != flags.end(); ++flag) {
    if (flag->starts_with("-stdlib")) continue;
    for (const auto& [spelling, name] : option_spellings) {
      if (!flag->starts_with(spelling)) continue;
      std::string value = flag->substr(spelling.size());
      if (value.starts_with('=')) value.erase(0, 1);
      if (value.empty() && flag + 1 != flags.end()) value = *++flag;
      options.push_back({name, value});
      break;
    }
  }
  return options;
}

Strings scan_flags(const Unit& unit, bool with_target) {
  const bool is_c = unit.language == Language::c;
  Strings flags{is_c ? "-std=gnu17" : "-std=gnu++17"};
  for (const auto& [name, value] : preprocessor_options(unit.flags)) {
    if (name != "-std") {
      append(flags, {name, value});
    } else if (has_text(value, "++") != is_c) {
      flags.push_back("-std=" + known_dialect(value));
    }
  }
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
    if (flag.ends_with("-fopenmp") || flag.starts_with("-fopenmp=")) {
      flags.emplace_back("-D_OPENMP=201511");
    }
  }
  return flags;
}

}  // namespace fpmatrix::pin
