#pragma once

#include <functional>

#include "driver/check/outcome.hpp"
#include "driver/check/survey.hpp"
#include "driver/explain/mirrors.hpp"

namespace fpmatrix::check {

/// Finds which edits of a program's source moved its results. The session's B is today's build.
class EditSearch {
 public:
  explicit EditSearch(explain::Session& session) : session_(session), mirrors_(session) {}

  /// The lines of the fewest edits that, undone in a scratch copy, make `restores` true. Empty,
  /// with a note, if git does not have the recorded text or undoing them all is not enough.
  std::vector<explain::BlamedLine> prove(const Facts& recorded, const Survey& survey,
                                         const std::function<bool(const program::Run&)>& restores,
                                         Strings& notes);

  /// Keeps the lines that compute in floating point or hold such a constant, if there are any.
  void keep_floating_point(std::vector<explain::BlamedLine>& lines, const Survey& survey);

 private:
  explain::Session& session_;
  explain::Mirrors mirrors_;
};

}  // namespace fpmatrix::check
