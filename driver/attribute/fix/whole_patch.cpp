#include "driver/attribute/fix/whole_patch.hpp"

#include "driver/intervene/source/pin/line_patch.hpp"

namespace fpmatrix::explain {

void join_patches(ProgramExperiments& experiments, EditedSources& edited_sources,
                  Explanation& explanation) {
  Strings left_out;
  Places outputs;
  std::vector<pin::EditedLines> edits;
  for (const Cause& cause : explanation.causes) {
    if (cause.fix.patch.empty()) left_out.push_back(cause.mechanism);
    if (cause.fix.patch.empty()) continue;
    edits.push_back(cause.fix.patch_lines);
    for (const program::OutputDifference& one : cause.outputs.first) outputs.insert(one.place);
  }
  const auto lines = pin::merged_edits(edits);
  if (edits.empty() || !lines) return;
  const pin::Patch whole = pin::patch_of_lines(*lines, "", experiments.program().folder);
  const Places* compared = left_out.empty() ? nullptr : &outputs;
  if (explanation.causes.size() > 1 &&
      !experiments.agree(edited_sources.patched(experiments.a(), whole),
                         edited_sources.patched(experiments.b(), whole), compared)) {
    return;
  }
  explanation.patch = whole.diff;
  if (!left_out.empty())
    explanation.notes.push_back("the patch file does not mend " + join(left_out, " or "));
}

}  // namespace fpmatrix::explain
