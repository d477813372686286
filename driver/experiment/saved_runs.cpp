#include "driver/experiment/saved_runs.hpp"

#include <nlohmann/json.hpp>

namespace fpmatrix::program {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Run, finished, succeeded, ending, streams, errors, seconds,
                                   cpu_seconds, timed_out, crashed, stopped_early, standard_error,
                                   other_files, left_process)
}

namespace fpmatrix::experiment {

std::optional<program::Run> SavedRuns::find(const std::string& key) const {
  if (folder_.empty() || !fs::exists(folder_ / key)) return std::nullopt;
  try {
    // The format is MessagePack, because a program's output need not be UTF-8.
    return nlohmann::json::from_msgpack(read_file(folder_ / key)).get<program::Run>();
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

void SavedRuns::save(const std::string& key, const program::Run& run) {
  constexpr std::size_t most_bytes_saved = std::size_t{1} << 30;
  if (folder_.empty()) return;
  std::string bytes;
  nlohmann::json::to_msgpack(nlohmann::json(run), bytes);
  if ((bytes_saved_ += bytes.size()) <= most_bytes_saved) write_file(folder_ / key, bytes);
}

void SavedRuns::clear() {
  if (!folder_.empty()) fs::remove_all(folder_);
}

}  // namespace fpmatrix::experiment
