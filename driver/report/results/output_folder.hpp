#pragma once

#include "support/files.hpp"
#include "support/text.hpp"

// Protects the user's files in an output folder. Some may have the names that fpmatrix writes.
namespace fpmatrix::results {

/// Locks an output folder against a second fpmatrix process.
class OutputLock : FolderLock {
 public:
  explicit OutputLock(const fs::path& folder) : FolderLock(folder / ".fpmatrix") {}
};

/// Returns whether the start of the file has all these texts, which show that fpmatrix wrote it.
bool begins_with_marks(const fs::path& file, const Strings& marks);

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
