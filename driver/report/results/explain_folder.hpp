#pragma once

#include "driver/report/results/output_folder.hpp"
#include "support/json.hpp"

namespace fpmatrix::results {

/// The output folder of `explain`, locked for one command. It may contain the user's files too.
class ExplainFolder {
 public:
  /// Throws Error if the answer would overwrite a file that fpmatrix did not write.
  explicit ExplainFolder(const fs::path& folder);

  /// Returns the folder that caches builds and runs between commands.
  [[nodiscard]] fs::path work() const { return folder_ / ".fpmatrix" / "explain"; }
  void write_answer(const Json& answer) const;
  /// Renders the answer that was last written as a page. Returns a note that says where the page
  /// is, or why there is none.
  [[nodiscard]] std::string write_page() const;

 private:
  fs::path name_;  ///< The folder, as the user typed it.
  fs::path folder_;
  OutputLock lock_;
};

}  // namespace fpmatrix::results
