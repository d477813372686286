#pragma once

#include "driver/attribute/findings.hpp"
#include "driver/study/saved_study.hpp"

namespace fpmatrix::study {

using Variants = std::vector<plan::Configuration>;

/// The variants of the matrix that gave one result.
struct Group {
  std::string result;
  Variants variants;
};

/// All that a study learns about one case: a kernel in one precision, or a whole program.
struct CaseStudy {
  std::string name;  ///< Identifies the case in a saved study.
  attribute::CaseObservations subject;
  std::size_t index = 0;
  Variants variants;          ///< The matrix's variants that have this case.
  std::vector<Group> groups;  ///< The baseline's group is first.
  std::vector<attribute::Finding> findings;
};
using CaseStudies = std::vector<CaseStudy>;

/// For each variant, the indices of the cases to run.
using WantedCases = std::map<plan::Configuration, std::vector<std::size_t>>;

/// The interface between a study and its subject. Kernels and programs differ only behind it.
class StudySubject {
 public:
  virtual ~StudySubject() = default;

  /// Returns the variants to run, which are fewer than planned if those would take too long.
  virtual Variants affordable(const Variants& plan) { return plan; }
  /// Builds and runs the plan. Returns the cases, each with its name and with no observations yet.
  virtual CaseStudies run_matrix(const Variants& plan) = 0;
  /// Builds and runs variants beyond the plan, as far as that can be done here.
  virtual void run_follow_ups(const WantedCases& wanted, const std::string& label) = 0;
  /// Returns nothing if the variant has not been tried on the case.
  [[nodiscard]] virtual std::optional<experiment::Observation> observation(
      const plan::Configuration& variant, std::size_t index) const = 0;
  /// Does the work that depends on the findings.
  virtual void finish_cases(const CaseStudies& cases) = 0;

  /// Returns the ids of the variants that a saved study has built for the case.
  [[nodiscard]] virtual Strings saved_variants(std::size_t /*index*/) const { return {}; }
  /// Returns whether to build ahead the follow-ups that this variant may need on another machine.
  [[nodiscard]] virtual bool needs_builds_ahead(const plan::Configuration& /*variant*/,
                                                std::size_t /*index*/) const {
    return false;
  }

  /// Returns the keys that the subject adds to `study` in results.json.
  [[nodiscard]] virtual Json settings() const = 0;
  /// Fills in the results' variants, kernels, cases and findings.
  virtual void describe(const Variants& plan, const CaseStudies& cases, Json& document) = 0;
  /// These return what a saved study needs in order to resume on another machine.
  [[nodiscard]] virtual Json saved_work() const = 0;
  [[nodiscard]] virtual SourceDigests sources() const = 0;
};

}  // namespace fpmatrix::study
