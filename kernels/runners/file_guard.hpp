#pragma once

// The protocol between the driver and fpmatrix-files.so, a library that is preloaded into builds
// and runs so that they leave the user's files alone. The driver sets these variables.
namespace fpmatrix::file_guard {

/// The user's folders, one on each line.
inline constexpr const char* kept_variable = "FPMATRIX_FILES_KEPT";
/// Folders that may be written to, one on each line. The innermost of all listed folders counts.
inline constexpr const char* free_variable = "FPMATRIX_FILES_FREE";
/// For a run, the tree that has a copy of each file under the file's own absolute path. Writes go
/// to the copy. For a build it is not set, and writes are discarded.
inline constexpr const char* root_variable = "FPMATRIX_FILES_ROOT";
/// Set for the user's own command, and not for a launcher before it: the time at which the run
/// began, in nanoseconds since 1970.
inline constexpr const char* start_variable = "FPMATRIX_FILES_START";
/// The file to which events are appended. Each is a letter, a text and a zero byte.
inline constexpr const char* log_variable = "FPMATRIX_FILES_LOG";

/// The text of an event is the absolute path of the original, except for `started`.
enum Event : char {
  started = 'S',    ///< The library was loaded into the user's program. The text is the process id.
  used = 'U',       ///< The run opened or examined the file, or its folder in order to create it.
  listed = 'L',     ///< The run read the names in the folder.
  walked = 'T',     ///< The run read the names in the folder and in those below it.
  discarded = 'D',  ///< The build tried to change the file.
};

}  // namespace fpmatrix::file_guard
