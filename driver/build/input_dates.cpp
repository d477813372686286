#include "driver/build/input_dates.hpp"

#include <fmt/format.h>

#include <map>
#include <utility>

#include "support/text.hpp"

namespace fpmatrix::build {
namespace {

/// This file has a line for each input: its date and size, a tab, and its path.
const std::string dates_file = "input-dates";

using Stamps = std::map<std::string, std::string>;

std::string stamp_of(const fs::path& file) {
  std::error_code missing;
  return fmt::format("{} {}", fs::last_write_time(file, missing).time_since_epoch().count(),
                     fs::file_size(file, missing));
}

Stamps noted_stamps(const fs::path& folder) {
  Stamps stamps;
  if (!fs::exists(folder / dates_file)) return stamps;
  const std::string text = read_file(folder / dates_file);
  for (const std::string_view line : split_lines(text)) {
    const std::size_t tab = line.find('\t');
    stamps.emplace(line.substr(tab + 1), line.substr(0, tab));
  }
  return stamps;
}

void save_stamps(const fs::path& folder, const Stamps& stamps) {
  std::string text;
  for (const auto& [file, stamp] : stamps) text += fmt::format("{}\t{}\n", stamp, file);
  write_if_changed(folder / dates_file, text);
}

}  // namespace

void note_input_dates(const fs::path& folder, const std::set<fs::path>& inputs) {
  Stamps stamps = noted_stamps(folder);
  for (const fs::path& input : inputs) stamps[input] = stamp_of(input);
  save_stamps(folder, stamps);
}

void forget_builds_of_replaced_inputs(const fs::path& folder) {
  const fs::path log = folder / ".ninja_log";
  if (!fs::exists(log)) return;
  const auto last_build = fs::last_write_time(log);
  Stamps stamps = noted_stamps(folder);
  for (auto& [file, stamp] : stamps) {
    std::error_code missing;
    const auto date = fs::last_write_time(file, missing);
    if (missing) continue;
    const std::string now = stamp_of(file);
    if (std::exchange(stamp, now) != now && date <= last_build) fs::remove(log);
  }
  save_stamps(folder, stamps);
}

}  // namespace fpmatrix::build
