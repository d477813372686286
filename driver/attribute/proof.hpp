#pragma once

#include <optional>
#include "driver/experiment/observation.hpp"

namespace fpmatrix::attribute {

enum class ProofStatus { confirmed, suspected, unexplained };

/// What is known about the cause of a difference that a controlled experiment has shown.
struct Proof {
  bool is_named = false;      ///< Some mechanism has been proposed.
  bool has_evidence = false;  ///< The code shows it on one side only, and no other fits.
  bool is_reversed = false;   ///< Undoing it brought the other side's bits back.
};

/// Applies the rules of proof. `study`, `explain` and `check` confirm a cause only through this.
ProofStatus status_of(const Proof& proof);
/// Returns the word that results use for the status.
const char* name_of(ProofStatus status);

/// Returns a sentence of evidence that `mechanism` acts in `with` and not in `without`, if any.
/// `significand_bits` is that of the declared type, or 0 if that is unknown.
std::optional<std::string> find_evidence(const std::string& mechanism,
                                         const experiment::ExecutedCode& with,
                                         const experiment::ExecutedCode& without,
                                         int significand_bits);

/// Returns whether the mechanism has no instruction of its own, and shows only as rewritten
/// arithmetic. Such evidence counts only in an experiment on the flag that permits it.
bool is_circumstantial(const std::string& mechanism);

/// Returns whether two builds with equal results have them for the same reason. Equal bits alone
/// do not show that, but equal bits from equal arithmetic do.
bool compute_alike(const experiment::Observation& one, const experiment::Observation& other);

}  // namespace fpmatrix::attribute
