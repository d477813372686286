#pragma once

#include <functional>

#include "driver/check/input_scanner.hpp"
#include "driver/check/outcome.hpp"
#include "driver/experiment/program/edited_sources.hpp"

namespace fpmatrix::check {

/// Finds which edits of a program's source moved its results. The session's B is today's build.
class EditSearch {
 public:
  explicit EditSearch(experiment::ProgramExperiments& experiments)
      : experiments_(experiments), edited_sources_(experiments) {}

  /// The lines of the fewest edits that, undone in a scratch copy, make `restores` true. Empty,
  /// with a note, if git does not have the recorded text or undoing them all is not enough.
  std::vector<explain::BlamedLine> prove(const Facts& recorded, const InputScanner& scanner,
                                         const std::function<bool(const program::Run&)>& restores,
                                         Strings& notes);

  /// Keeps the lines that compute in floating point or hold such a constant, if there are any.
  void keep_floating_point(std::vector<explain::BlamedLine>& lines, const InputScanner& scanner);

 private:
  experiment::ProgramExperiments& experiments_;
  experiment::EditedSources edited_sources_;
};

}  // namespace fpmatrix::check
