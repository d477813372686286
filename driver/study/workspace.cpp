#include "driver/study/workspace.hpp"

#include <regex>
#include "driver/study/saved_study.hpp"
#include "driver/subject/kernel/jobs.hpp"
#include "support/shortcuts.hpp"

namespace fpmatrix::study {
namespace {

void import_work_files(const fs::path& from, const fs::path& to) {
  const std::regex product(R"(([0-9a-f]{16}){1,2}(\.\w+)?)");
  for (const auto& entry : fs::directory_iterator(from)) {
    const fs::path name = entry.path().filename();
    if (name.extension() == ".runs") {
      kernel::merge_job_cache(entry.path(), to / name);
    } else if (std::regex_match(name.string(), product)) {
      share_file(entry.path(), to / name);
    }
  }
}

}  // namespace

StudyWorkspace::StudyWorkspace(const StudyRequest& request) : folder_(request.output) {
  const auto is_here = [&](const fs::path& folder) { return request.has_output(folder); };
  // Remove an earlier saved study, because the files that it names are about to change.
  if (std::none_of(request.saved_in.begin(), request.saved_in.end(), is_here)) {
    fs::remove(saved_study_file(request.output));
  }
  if (!takes_shortcuts && !request.is_resumed()) {
    for (const auto& entry : fs::directory_iterator(request.work_folder())) {
      // Keep the lock, and the project that has just been read into its folder.
      if (!contains(Strings{"lock", "project"}, entry.path().filename()))
        fs::remove_all(entry.path());
    }
  }
  for (const fs::path& folder : request.saved_in) {
    if (!is_here(folder)) import_work_files(folder / "work", request.work_folder());
  }
}

}  // namespace fpmatrix::study
