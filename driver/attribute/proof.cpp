#include "driver/attribute/proof.hpp"
#include <array>
#include "driver/attribute/mechanisms/detector.hpp"
#include "driver/plan/catalog.hpp"

namespace fpmatrix::attribute {

ProofStatus status_of(const Proof& proof) {
  if (!proof.is_named) return ProofStatus::unexplained;
  return proof.has_evidence && proof.is_reversed ? ProofStatus::confirmed : ProofStatus::suspected;
}

const char* name_of(ProofStatus status) {
  return std::array{"confirmed", "suspected", "unexplained"}.at(static_cast<std::size_t>(status));
}

std::optional<std::string> find_evidence(const std::string& mechanism, const ExecutedCode& with,
                                         const ExecutedCode& without, int significand_bits) {
  return detect(mechanism, {with, without, significand_bits});
}

bool is_circumstantial(const std::string& mechanism) {
  return plan::catalog().mechanism(mechanism).is_circumstantial;
}

bool compute_alike(const experiment::Observation& one, const experiment::Observation& other) {
  if (!one.executable.empty()) return one.executable == other.executable;
  return one.code && other.code &&
         (one.code == other.code || one.code->signature() == other.code->signature());
}

}  // namespace fpmatrix::attribute
