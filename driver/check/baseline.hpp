#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "driver/subject/program/program.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace fpmatrix::check {

/// Replaces a timing, a date or an address in a line of output.
inline const std::string mask = "<masked>";

using Facts = std::map<std::string, std::string>;
/// Lines of output. The key is "stdout", an output file's name, or a kernel's name and precision.
using RecordedOutputs = std::map<std::string, Strings>;

/// One build, and what it printed.
struct Record {
  std::string name;  ///< In the syntax of `--with`. Empty for a project's own build.
  std::string compiler;
  std::string version;
  Strings other_compilers;  ///< Versions of a project's Fortran and CUDA compilers.
  Strings flags;
  Facts source_flags;   ///< The project's flags for each source and link. They precede `flags`.
  std::string headers;  ///< A digest of the headers that are not the user's.
  RecordedOutputs outputs;
  /// Those of the outputs that the user did not name: stderr, and other files that the run wrote.
  /// A baseline from release 0.1.0 has no such list.
  std::optional<Strings> unnamed_outputs;
  RecordedOutputs tolerances;  ///< See tolerances.hpp. It is empty if none were recorded.

  [[nodiscard]] std::string title() const { return name.empty() ? "the project's build" : name; }
  [[nodiscard]] bool is_unnamed(const std::string& output) const {
    return unnamed_outputs && contains(*unnamed_outputs, output);
  }
};

/// Everything that results depend on, other than the build.
struct Dependencies {
  Facts machine;
  Facts inputs;
  Facts sources;  ///< The fingerprint of each source file.
};

/// The content of a baseline file. schemas/baseline.schema.json describes the format.
struct Baseline {
  std::string subject;  ///< "program" or "kernels".
  Strings ignore;
  std::vector<Record> builds;
  Dependencies dependencies;
  program::Digits digits = program::Digits::as_written;
};

/// Throws Error, with the reason, if the file is not a baseline that this release can read.
Baseline read_baseline(const fs::path& file);
/// Returns whether the file is empty or was written as a baseline, even if it is now damaged.
bool was_baseline(const fs::path& file);
std::string baseline_text(const Baseline& baseline);

/// Returns text that JSON can store. If it is not UTF-8, its non-ASCII bytes are written as \xNN.
std::string storable(std::string_view text);

}  // namespace fpmatrix::check
