#include "driver/build/write_guard.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <ctime>

#include "support/resources.hpp"

namespace fpmatrix::build {
namespace {

std::string folder_list(const std::vector<fs::path>& folders) {
  std::string list;
  for (const fs::path& folder : folders) {
    if (folder.empty()) continue;
    std::error_code unreadable;
    const fs::path real = fs::weakly_canonical(fs::absolute(folder), unreadable);
    (list += real.has_filename() ? real : real.parent_path()) += '\n';
  }
  return list;
}

/// Returns the folders in which tools keep temporary files and caches.
std::vector<fs::path> folders_of_tools() {
  std::vector<fs::path> folders{temporary_folder()};
  for (const char* name : {"CCACHE_DIR", "CCACHE_TEMPDIR", "SCCACHE_DIR", "XDG_CACHE_HOME"}) {
    if (const char* folder = std::getenv(name)) folders.emplace_back(folder);
  }
  if (const char* home = std::getenv("HOME")) {
    for (const char* name : {".cache", ".ccache", ".cmake", ".nv"})
      folders.push_back(fs::path(home) / name);
  }
  return folders;
}

void add_to_list(const char* variable, const std::string& entry, Command& command) {
  const char* inherited = std::getenv(variable);
  std::string& list =
      command.environment.try_emplace(variable, inherited != nullptr ? inherited : "")
          .first->second;
  list += list.empty() ? entry : ":" + entry;
}

}  // namespace

fs::path name_to_preload(const std::string& library) {
  return has_text(helper_folder().native(), " ") ? fs::path(library) : helper_folder() / library;
}

void WriteGuard::apply_to(Command& command) const {
  const fs::path library = name_to_preload("fpmatrix-files.so");
  if (!library.has_parent_path()) add_to_list("LD_LIBRARY_PATH", helper_folder(), command);
  add_to_list("LD_PRELOAD", library, command);
  command.environment[file_guard::kept_variable] = folder_list(kept);
  command.environment[file_guard::free_variable] =
      folder_list(free) + (root.empty() ? folder_list(folders_of_tools()) : "");
  if (!root.empty()) command.environment[file_guard::root_variable] = root;
  if (log.empty()) return;
  command.environment[file_guard::log_variable] = log;
  fs::remove(log);
}

std::map<file_guard::Event, Strings> WriteGuard::events() const {
  std::map<file_guard::Event, Strings> events;
  const std::string text = fs::exists(log) ? read_file(log) : "";
  for (const std::string_view record : split(text, '\0')) {
    if (!record.empty()) events[file_guard::Event{record[0]}].emplace_back(record.substr(1));
  }
  return events;
}

std::string start_assignment() {
  // Files are dated by the coarse clock.
  timespec now{};
  clock_gettime(CLOCK_REALTIME_COARSE, &now);
  return fmt::format("{}={}{:09}", file_guard::start_variable, now.tv_sec, now.tv_nsec);
}

Strings preloading(const std::string& library) {
  const std::string script = R"(LD_LIBRARY_PATH="$0${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" )"
                             R"(LD_PRELOAD="$1 $LD_PRELOAD"; export LD_LIBRARY_PATH LD_PRELOAD; )"
                             R"(shift; exec "$@")";
  const fs::path file = helper_folder() / library;
  return {"/bin/sh", "-c", script, file.parent_path(), file.filename()};
}

bool is_preload_error(std::string_view line) {
  return line.starts_with("ERROR: ld.so: object '") && has_text(line, "fpmatrix-");
}

}  // namespace fpmatrix::build
