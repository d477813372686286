#pragma once

#include "driver/attribute/program/common.hpp"

namespace fpmatrix::explain {

/// Joins the patches of the explanation's causes into one. Several are joined only if A and B agree
/// with all of them applied. A note names the causes that have no patch.
void join_patches(ProgramExperiments& experiments, EditedSources& edited_sources,
                  Explanation& explanation);

}  // namespace fpmatrix::explain
