#pragma once

#include <map>
#include <optional>

#include "driver/code/listing.hpp"
#include "driver/intervene/source/fortran/fortran_pins.hpp"
#include "driver/intervene/source/pin/pin.hpp"
#include "driver/subject/program/program.hpp"
#include "driver/subject/program/program_builder.hpp"

namespace fpmatrix::experiment {

/// Returns whether a file belongs to the system or a compiler, and not to the user.
bool is_system_file(const fs::path& file);

/// Returns the path to show to the user: relative to `folder` if the file is inside it.
std::string shown_path(const fs::path& file, const fs::path& folder);
/// Returns the real paths of a source and of the user's headers that it includes in this build.
std::set<fs::path> users_files_of(const program::Program& program, const program::Built& built,
                                  std::size_t source);

/// Reads a Fortran source in the form, fixed or free, that the build uses.
fortran::PinnableSource read_fortran(const program::Source& source, const program::Build& build);

/// Maps the locations in a debug line table to the user's lines. A Fortran statement counts as its
/// first line.
class SourceLines {
 public:
  SourceLines(const program::Program& program, const program::Build& build);

  /// Returns the user's line, or nothing for a line in a system file. A relative path is resolved
  /// against `folder`, or by default against the program's folder.
  std::optional<pin::Line> user_line(const code::SourceLine& place, const fs::path& folder = {});

 private:
  fs::path folder_;
  std::map<std::string, fs::path> resolved_;  ///< Empty for the system's files.
  std::map<fs::path, fortran::PinnableSource> fortran_;
};

}  // namespace fpmatrix::experiment
