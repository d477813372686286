#pragma once

#include "support/files.hpp"

// An output folder may hold the user's files too, and some may have our names.
namespace fpmatrix::results {

/// Keeps a second fpmatrix out of an output folder.
class OutputLock : FolderLock {
 public:
  explicit OutputLock(const fs::path& folder) : FolderLock(folder / ".fpmatrix") {}
};

/// These throw Error if the folder has someone else's file where a study, or its reports, would go.
void refuse_foreign_results(const fs::path& folder);
void refuse_foreign_reports(const fs::path& folder);
/// Likewise for the file that holds an answer of `explain`.
void refuse_foreign_answer(const fs::path& folder, const char* name);

/// An output folder, held for one study, and cleared of what a killed one left half written.
class StudyFolder {
 public:
  explicit StudyFolder(const fs::path& folder);

 private:
  OutputLock lock_;
};

}  // namespace fpmatrix::results
