#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "driver/intervene/source/pin/scan.hpp"

namespace fpmatrix::pin {

struct SourceFile {
  std::string name;  ///< What __FILE__ is in it.
  std::string original;
  /// With the macros that hide arithmetic expanded, on the same lines. Spans refer to this.
  std::string text;
  std::map<Span, std::string> macros;  ///< The expansions in `text`, with the macro's name.
  std::set<fs::path> aliases;          ///< The absolute paths by which it is opened.
  bool forced = false;                 ///< -include reads it from the user's tree, past any mirror.
};

/// One reading of a unit. CUDA code that asks for __CUDA_ARCH__ is read twice.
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
/// The options among gcc's, clang's or nvcc's flags that tell the preprocessor what to read.
std::vector<FlagWithValue> preprocessor_options(const Strings& flags);
/// What libclang needs in order to see the code as the compiler does.
Strings scan_flags(const Unit& unit, bool with_target);

}  // namespace fpmatrix::pin
