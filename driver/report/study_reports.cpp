#include "driver/report/study_reports.hpp"

#include "driver/report/python.hpp"
#include "support/digest.hpp"
#include "support/resources.hpp"
#include "support/shortcuts.hpp"

namespace fpmatrix::report {
namespace {

/// Returns a string that changes whenever a report is edited, replaced or removed.
std::string state_of_reports(const fs::path& folder) {
  std::map<std::string, std::string> files;
  std::error_code none;
  for (const fs::path& place : {folder, folder / "figures"}) {
    for (const auto& entry : fs::directory_iterator(place, none)) {
      if (!contains(Strings{".html", ".md", ".csv", ".png"}, entry.path().extension())) continue;
      files[entry.path()] = std::to_string(entry.last_write_time(none).time_since_epoch().count());
    }
  }
  return dump_json(files);
}

}  // namespace

std::string write_study_reports(Json document, const fs::path& folder, int jobs) {
  document["study"].erase("compiles");
  const std::string content =
      dump_json(document) + digest_of_file_dates({"scripts/fpmatrix_report"});
  const auto cache_key = [&] { return Digest().add(content).add(state_of_reports(folder)).hex(); };
  const fs::path note = folder / "work/reported.json";
  if (takes_shortcuts && fs::exists(note)) {
    if (const Json last = read_json(note); last.at("seal") == cache_key()) return last.at("said");
  }
  Strings arguments = {fmt::format("--jobs={}", jobs)};
  if (takes_shortcuts)
    arguments.push_back("--chart-memory=" + (folder / "work/charts.json").string());
  append(arguments, Strings{"--", folder / "results.json"});
  std::string said = run_report_module("fpmatrix_report", arguments);
  write_file(note, dump_json({{"seal", cache_key()}, {"said", said}}));
  return said;
}

}  // namespace fpmatrix::report
