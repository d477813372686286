#pragma once

#include "driver/attribute/program/explanation.hpp"
#include "driver/attribute/proof.hpp"
#include "driver/experiment/program/code_view.hpp"
#include "driver/experiment/program/edited_sources.hpp"
#include "driver/experiment/program/own_flags.hpp"

// The names and helpers that every stage of the search in a program uses.
namespace fpmatrix::explain {

using namespace experiment;
using toolchain::appended_flags;
using toolchain::host_prefix;
using toolchain::level_setting;
using toolchain::opposite_of;
using toolchain::Phase;
using toolchain::ResolvedCommand;
using toolchain::Settings;
using toolchain::Start;

/// Returns the evidence that the mechanism acts in `loose` and not in `strict`. It looks at these
/// lines, or everywhere if `lines` is empty.
inline std::optional<std::string> evidence_in(CodeView& code, const std::string& mechanism,
                                              const Recipe& loose, const Recipe& strict,
                                              const pin::Lines& lines = {}) {
  if (lines.empty())
    return attribute::find_evidence(mechanism, code.whole(loose), code.whole(strict), 0);
  return attribute::find_evidence(mechanism, code.side(loose, lines), code.side(strict, lines), 0);
}

}  // namespace fpmatrix::explain
