#pragma once

#include "driver/attribute/program/common.hpp"
#include "driver/experiment/runs/exact_sums.hpp"

// Tells the order of a parallel sum from a race, among threads or ranks on the host.
// docs/parallel.md has the experiments.
namespace fpmatrix::explain {

/// Recipes that should print the same at some outputs, and do not.
struct ParallelRuns {
  ProgramExperiments& experiments;
  CodeView& code;
  EditedSources& edited_sources;
  std::vector<Recipe> recipes;  ///< Two, or one that differs from itself.
  Places outputs;
  bool are_unstable = false;  ///< True if the outputs move from run to run.
};

struct OrderFinding {
  std::optional<Cause> cause;
  bool is_refuted = false;  ///< True if the outputs still differ when the sums are exact.
  std::string obstacle;     ///< Why nothing could be tried.
};

OrderFinding find_order_of_sums(const ParallelRuns& runs);
/// Returns the race that ThreadSanitizer reports, as a confirmed cause if preventing it removes the
/// difference.
std::optional<Cause> find_race(const ParallelRuns& runs);
/// Tries both. It adds to `notes` what was ruled out.
std::optional<Cause> find_order_or_race(const ParallelRuns& runs, Strings& notes);

/// Returns the exponent of a grid on which sums of up to `largest` times 2^`room` are exact.
int grid_exponent(double largest, int bits, int room);
/// Adds the lines of these sums. Where several lines share a library's code, they are suspected.
void blame_sums(const std::vector<SumPlace>& sums, const fs::path& folder, Cause& cause);

}  // namespace fpmatrix::explain
