#pragma once

#include "driver/attribute/runs/run_pair.hpp"

// The causes that lie in how a program is run, and in what it loads. Each function that confirms a
// cause closes the outputs that it accounts for. docs/two-runs.md has the experiments.
namespace fpmatrix::explain {

/// Finds a binary that turns flush-to-zero on, on one side only.
std::optional<Cause> flushing_binary(RunPair& pair);
/// Finds the maths calls whose results differ for equal arguments.
std::optional<Cause> differing_maths_calls(RunPair& pair);
/// Finds the libraries, and their functions, that `to` must take from `from`. `settings` turn `to`
/// into `from`, and may change what one library does.
std::optional<Cause> differing_libraries(RunPair& pair, const RunSettings& settings);
/// Finds FMAs that only one side has. If `binaries` is not empty, it looks only in those.
std::optional<Cause> fused_in_binaries(RunPair& pair, const Strings& binaries);
/// Returns the mechanisms that the binaries' code shows, as suspected causes.
std::vector<Cause> suggested_by_code(RunPair& pair, const Strings& binaries);

/// Adds what the runs show to causes that flags start: the library that turns flush-to-zero on, and
/// a maths call that differs.
void add_run_time_evidence(ProgramExperiments& experiments, std::vector<Cause>& causes);

}  // namespace fpmatrix::explain
