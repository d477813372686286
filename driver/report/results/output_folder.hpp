#pragma once

#include "support/files.hpp"

// Protects the user's files in an output folder. Some may have the names that fpmatrix writes.
namespace fpmatrix::results {

/// Locks an output folder against a second fpmatrix process.
class OutputLock : FolderLock {
 public:
  explicit OutputLock(const fs::path& folder) : FolderLock(folder / ".fpmatrix") {}
};

/// These throw Error if a study, or its reports, would overwrite a file that is not fpmatrix's.
void refuse_foreign_results(const fs::path& folder);
void refuse_foreign_reports(const fs::path& folder);
/// Throws Error if the answer of `explain` would overwrite a file that is not fpmatrix's.
void refuse_foreign_answer(const fs::path& folder, const char* name);

/// Locks an output folder for one study, and removes the partial files that a killed study left.
class StudyFolder {
 public:
  explicit StudyFolder(const fs::path& folder);

 private:
  OutputLock lock_;
};

}  // namespace fpmatrix::results
