#include "driver/report/results/explain_folder.hpp"

#include "driver/report/python.hpp"
#include "support/error.hpp"
#include "support/shortcuts.hpp"

namespace fpmatrix::results {
namespace {

constexpr const char* answer_name = "explain.json";

const std::map<std::string, std::string> page_marks{{"explain.html", "<title>fpmatrix explain: "},
                                                    {"explain.md", "# fpmatrix explain: "}};

fs::path checked_for_explain(const fs::path& folder) {
  refuse_foreign_answer(folder, answer_name);
  return fs::weakly_canonical(fs::absolute(folder));
}

}  // namespace

ExplainFolder::ExplainFolder(const fs::path& folder)
    : name_(folder), folder_(checked_for_explain(folder)), lock_(folder_) {
  // Remove an earlier answer, so that it is not mistaken for this command's.
  fs::remove(folder_ / answer_name);
  for (const auto& [name, mark] : page_marks) {
    if (begins_with_marks(folder_ / name, {mark})) fs::remove(folder_ / name);
  }
  if (!takes_shortcuts) fs::remove_all(work());
  fs::create_directories(work());
}

void ExplainFolder::write_answer(const Json& answer) const {
  write_file(folder_ / answer_name, dump_json(answer, 2) + "\n");
}

std::string ExplainFolder::write_page() const {
  try {
    for (const auto& [name, mark] : page_marks) {
      if (fs::exists(folder_ / name)) throw Error("{} is not fpmatrix's", (name_ / name).string());
    }
    report::run_report_module("fpmatrix_report.explanation", {"--", folder_ / answer_name});
  } catch (const Error& error) {
    return fmt::format("no page was written: {}", error.what());
  }
  return fmt::format("the page is {}, with explain.md beside it",
                     (name_ / "explain.html").string());
}

}  // namespace fpmatrix::results
