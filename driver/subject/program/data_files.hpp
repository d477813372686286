#pragma once

#include <map>
#include <set>

#include "driver/subject/program/program.hpp"

namespace fpmatrix::program {

/// The most that runs get a copy of without being told to by --data.
inline constexpr std::uintmax_t most_bytes_supplied = std::uintmax_t{8} << 30;

/// The user's files that each run gets a copy of.
struct DataFiles {
  /// The file to copy for each absolute path. Empty for a folder.
  std::map<fs::path, fs::path> paths;
  std::set<fs::path> named;           ///< The paths that the user or the sources name.
  bool complete = true;               ///< False if some of the user's folder was left out.
  std::uintmax_t bytes_supplied = 0;  ///< The size of what `supply` has added.
  std::size_t times_supplied = 0;
};

/// These two return the strings that could be paths, absolute or relative to `program.folder`.
Strings names_in_arguments(const Program& program);
Strings names_in_sources(const Program& program);

/// Returns the files to begin with: those that the arguments, the sources' strings and
/// `program.data` name, and as much of the rest of the user's folder as is cheap to copy.
DataFiles find_data_files(const Program& program);

/// The paths that a run used. Each is absolute, and may hold "..".
struct UsedPaths {
  Strings files;    ///< Files and folders that it opened or examined.
  Strings folders;  ///< Folders whose names it read.
  Strings trees;    ///< Folders of which it may have read everything.
};

/// Returns the existing files and folders that a run needs in order to use these paths.
std::set<fs::path> files_needed_for(const UsedPaths& used, const Program& program);

/// Adds the files that a run missed, and some of their neighbours, since a program that reads one
/// file of a series will read the next. Throws Error if they are past the limit.
void supply(const std::set<fs::path>& missed, DataFiles& data);

}  // namespace fpmatrix::program
