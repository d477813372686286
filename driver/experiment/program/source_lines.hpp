#pragma once

#include <map>
#include <optional>

#include "driver/code/listing.hpp"
#include "driver/intervene/source/fortran/fortran_pins.hpp"
#include "driver/intervene/source/pin/pin.hpp"
#include "driver/subject/program/program.hpp"

namespace fpmatrix::experiment {

/// Whether a file belongs to the system or a compiler, and not to the user.
bool is_system_file(const fs::path& file);

/// The path that the user knows the file by.
std::string shown_path(const fs::path& file, const fs::path& folder);

/// The source as a build reads it. It must be Fortran.
fortran::PinnableSource read_fortran(const program::Source& source, const program::Build& build);

/// Turns the places that a line table names into the user's lines. A Fortran statement counts as
/// its first line.
class SourceLines {
 public:
  SourceLines(const program::Program& program, const program::Build& build);

  /// Nothing for a line of the system's. A relative name starts from `folder`, or else from the
  /// program's.
  std::optional<pin::Line> user_line(const code::SourceLine& place, const fs::path& folder = {});

 private:
  fs::path folder_;
  std::map<std::string, fs::path> resolved_;  ///< Empty for the system's files.
  std::map<fs::path, fortran::PinnableSource> fortran_;
};

}  // namespace fpmatrix::experiment
