#pragma once

#include <functional>

#include "driver/check/input_scanner.hpp"
#include "driver/check/outcome.hpp"
#include "driver/experiment/program/edited_sources.hpp"

namespace fpmatrix::check {

/// Finds which edits of a program's source changed its results. Build B of `experiments` must be
/// today's build.
class EditSearch {
 public:
  explicit EditSearch(experiment::ProgramExperiments& experiments)
      : experiments_(experiments), edited_sources_(experiments) {}

  /// Returns the lines of a minimal set of edits that make `restores` true when they are undone in
  /// a scratch copy. Returns none, and adds a note, if git lacks the recorded text or if undoing
  /// all edits is not enough.
  std::vector<explain::BlamedLine> prove(const Facts& recorded, const InputScanner& scanner,
                                         const std::function<bool(const program::Run&)>& restores,
                                         Strings& notes);

  /// Keeps only the lines that use floating-point operations, constants or types. If no line does,
  /// it keeps them all.
  void keep_floating_point(std::vector<explain::BlamedLine>& lines, const InputScanner& scanner);

 private:
  experiment::ProgramExperiments& experiments_;
  experiment::EditedSources edited_sources_;
};

}  // namespace fpmatrix::check
