#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/files.hpp"
#include "support/text.hpp"

namespace fpmatrix::check {

/// Stands in a line of output for a timing, a date or an address.
inline const std::string mask = "<masked>";

using Facts = std::map<std::string, std::string>;
/// Lines of text, by "stdout", an output file's name, or a kernel's name and precision.
using RecordedOutputs = std::map<std::string, Strings>;

/// One build, and what it printed.
struct Record {
  std::string name;  ///< As `--with` takes it. Empty for a project's own build.
  std::string compiler;
  std::string version;
  Strings other_compilers;  ///< The versions of those for a project's Fortran or CUDA.
  Strings flags;
  Facts source_flags;   ///< What a project gives each source and link, ahead of `flags`.
  std::string headers;  ///< A digest of those that are not the user's.
  RecordedOutputs outputs;

  [[nodiscard]] std::string title() const { return name.empty() ? "the project's build" : name; }
};

/// What results depend on, beside the build.
struct Circumstances {
  Facts machine;
  Facts inputs;
  Facts sources;  ///< Fingerprints.
};

/// As schemas/baseline.schema.json describes it.
struct Baseline {
  std::string subject;  ///< "program" or "kernels".
  Strings ignore;
  std::vector<Record> builds;
  Circumstances circumstances;
};

/// Throws Error with the reason if the file is no baseline that this release can read.
Baseline read_baseline(const fs::path& file);
/// Whether the file was written as a baseline, however it has been damaged since.
bool was_baseline(const fs::path& file);
std::string baseline_text(const Baseline& baseline);

/// Text that JSON can hold: if it is not UTF-8, its bytes past ASCII are spelled as \xNN.
std::string storable(std::string_view text);

}  // namespace fpmatrix::check
