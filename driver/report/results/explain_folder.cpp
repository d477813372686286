#include "driver/report/results/explain_folder.hpp"

#include "support/error.hpp"
#include "support/shortcuts.hpp"

namespace fpmatrix::results {
namespace {

constexpr const char* answer_name = "explain.json";

fs::path checked_for_explain(const fs::path& folder) {
  refuse_foreign_answer(folder, answer_name);
  return fs::weakly_canonical(fs::absolute(folder));
}

}  // namespace

ExplainFolder::ExplainFolder(const fs::path& folder)
    : folder_(checked_for_explain(folder)), lock_(folder_) {
  // Remove an earlier answer, so that it is not mistaken for this command's.
  fs::remove(folder_ / answer_name);
  if (!takes_shortcuts) fs::remove_all(work());
  fs::create_directories(work());
}

void ExplainFolder::write_answer(const Json& answer) const {
  write_file(folder_ / answer_name, dump_json(answer, 2) + "\n");
}

}  // namespace fpmatrix::results
