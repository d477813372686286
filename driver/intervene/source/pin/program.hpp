#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "driver/intervene/source/pin/scan.hpp"

namespace fpmatrix::pin {

struct SourceFile {
  std::string name;  ///< The value of __FILE__ in it.
  std::string original;
  /// The original with the macros that hide arithmetic expanded, and with the same line numbers.
  /// Spans refer to this text.
  std::string text;
  std::map<Span, std::string> macros;  ///< The expansions in `text`, with the macro's name.
  std::set<fs::path> aliases;          ///< The absolute paths by which it is opened.
  bool forced = false;  ///< -include reads it from the user's tree, not from the source copy.
};

/// One libclang scan of a unit. CUDA code that uses __CUDA_ARCH__ is scanned twice.
struct Reading {
  std::size_t unit = 0;
  Scan scan;
};

/// The user's sources, as libclang saw them.
struct ScannedProgram {
  std::vector<Unit> units;
  std::map<fs::path, SourceFile> files;
  std::vector<std::set<fs::path>> files_of_unit;
  std::vector<Reading> readings;
  Strings notes;
};

fs::path real_source(const Unit& unit);
ScannedProgram read_program(std::vector<Unit> units, const fs::path& folder, int jobs);

/// A flag that takes a value, however it was spelled.
struct FlagWithValue {
  std::string name;
  std::string value;
};
/// Returns the preprocessor options among gcc's, clang's or nvcc's flags.
std::vector<FlagWithValue> preprocessor_options(const Strings& flags);
/// Returns the flags that make libclang see the code as the compiler does.
Strings scan_flags(const Unit& unit, bool with_target);

}  // namespace fpmatrix::pin
