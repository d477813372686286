#include "driver/report/results/output_folder.hpp"

#include <fstream>
#include <map>

#include "support/error.hpp"
#include "support/text.hpp"

namespace fpmatrix::results {
namespace {

/// An empty file that marks a work folder as fpmatrix's.
constexpr const char* work_mark = "work/lock";

void refuse_unless(bool is_ours, const fs::path& path) {
  if (!fs::exists(path) || is_ours || fs::is_empty(path)) return;
  throw Error("{} is not fpmatrix's, and would be written over. Move it, or choose another -o",
              path.string());
}

void refuse_file_as_folder(const fs::path& folder) {
  if (fs::exists(folder) && !fs::is_directory(folder)) {
    throw Error("{} is a file, and the output needs a folder", folder.string());
  }
}

const fs::path& checked_for_study(const fs::path& folder) {
  refuse_foreign_results(folder);
  return folder;
}

}  // namespace

bool begins_with_marks(const fs::path& file, const Strings& marks) {
  std::string start(4096, ' ');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return std::all_of(marks.begin(), marks.end(), [&](auto& mark) { return has_text(start, mark); });
}

void refuse_foreign_answer(const fs::path& folder, const char* name) {
  refuse_file_as_folder(folder);
  refuse_unless(fs::exists(folder / ".fpmatrix") &&
                    begins_with_marks(folder / name, {"\"verdict\"", "\"complete\""}),
                folder / name);
}

void refuse_foreign_results(const fs::path& folder) {
  refuse_file_as_folder(folder);
  const fs::path results = folder / "results.json";
  const bool is_study = begins_with_marks(results, {"\"tool\"", "\"fpmatrix\"", "\"study\""});
  refuse_unless(is_study, results);
  refuse_unless(fs::exists(folder / work_mark) && (is_study || fs::exists(folder / ".fpmatrix")),
                folder / "work");
}

void refuse_foreign_reports(const fs::path& folder) {
  static const std::map<std::string, std::string> marks = {
      {"report.html", "<title>fpmatrix: "},
      {"report.md", "# fpmatrix: "},
      {"variants.csv", "kernel,precision,variant,build,"},
      {"findings.csv", "rank,kernel,precision,status,"},
      {"effects.csv", "kernel,precision,toolchain,choice,"}};
  for (const auto& [name, mark] : marks) {
    refuse_unless(begins_with_marks(folder / name, {mark}), folder / name);
  }
  for (const char* name : {"mechanisms.png", "ulp.png", "growth.png", "tradeoff.png"}) {
    refuse_unless(fs::exists(folder / "report.md"), folder / "figures" / name);
  }
}

StudyFolder::StudyFolder(const fs::path& folder) : lock_(checked_for_study(folder)) {
  fs::create_directories(folder / "work");
  if (!std::ofstream(folder / work_mark)) throw Error("cannot write in {}", folder.string());
  std::error_code busy;
  for (const auto& entry : fs::directory_iterator(folder / "work")) {
    const std::string name = entry.path().filename();
    if (has_text(name, ".partial") || name.ends_with(".tmp")) fs::remove_all(entry.path(), busy);
  }
}

}  // namespace fpmatrix::results
