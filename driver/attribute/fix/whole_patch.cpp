#include "driver/attribute/fix/whole_patch.hpp"

#include "driver/intervene/source/pin/line_patch.hpp"

namespace fpmatrix::explain {

void join_patches(ProgramExperiments& experiments, EditedSources& edited_sources,
                  Explanation& explanation) {
  std::vector<const Cause*> patched;
  std::vector<pin::EditedLines> edits;
  for (const Cause& cause : explanation.causes) {
    if (cause.fix.patch.empty()) continue;
    patched.push_back(&cause);
    edits.push_back(cause.fix.patch_lines);
  }
  if (patched.empty()) return;
  explanation.patch = patched.front()->fix.patch;
  std::size_t joined = 1;
  if (const auto lines = patched.size() > 1 ? pin::merged_edits(edits) : std::nullopt) {
    const pin::Patch whole = pin::patch_of_lines(*lines, "", experiments.program().folder);
    const Recipe a = edited_sources.patched(experiments.a(), whole);
    const Recipe b = edited_sources.patched(experiments.b(), whole);
    const bool is_whole = patched.size() == explanation.causes.size();
    if (is_whole && (experiments.agree(b, experiments.a()) || experiments.agree(b, a))) {
      explanation.patch = whole.diff;
      joined = patched.size();
    }
  }
  if (joined < explanation.causes.size()) {
    explanation.notes.push_back(fmt::format(
        "the patch file mends only {}: no patch of all the causes together was verified",
        patched.front()->mechanism));
  }
}

}  // namespace fpmatrix::explain
