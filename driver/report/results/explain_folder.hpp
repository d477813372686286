#pragma once

#include "driver/report/results/output_folder.hpp"
#include "support/json.hpp"

namespace fpmatrix::results {

/// The output folder of `explain`, held for one command. It may hold the user's files too.
class ExplainFolder {
 public:
  /// Throws Error if someone else's file stands where the answer would go.
  explicit ExplainFolder(const fs::path& folder);

  /// Where builds and runs are kept between commands.
  [[nodiscard]] fs::path work() const { return folder_ / ".fpmatrix" / "explain"; }
  void write_answer(const Json& answer) const;

 private:
  fs::path folder_;
  OutputLock lock_;
};

}  // namespace fpmatrix::results
