#pragma once

#include "driver/attribute/program/shared_cause.hpp"
#include "driver/study/program/program_findings.hpp"
#include "driver/study/program/program_matrix.hpp"

namespace fpmatrix::study {

/// Runs `explain` on those variants of a program that stand for the others.
class VariantExplanations {
 public:
  VariantExplanations(const StudyRequest& request, const ProgramInput& input, ProgramMatrix& matrix)
      : request_(request), input_(input), matrix_(matrix) {}

  /// Explains the first of the variants, which stands for those whose code shows its causes too.
  /// The rest are taken likewise, until the budget is spent.
  void explain_all(const CaseStudy& study, Variants variants);
  /// Does that for each result, the simplest first.
  void explain_results(const CaseStudy& study);
  /// Returns the `verdict` on whether the variant differs only by rounding, with its `reason`.
  Json significance_of(const CaseStudy& study, const plan::Configuration& variant);

  experiment::ProgramPair pair_of(const plan::Configuration& a, const plan::Configuration& b);
  [[nodiscard]] int compilations() const { return compilations_; }

  Explained explained;
  bool is_large = false;  ///< If true, lines are confirmed only for the simplest result.

 private:
  [[nodiscard]] plan::Configuration model_for(const CaseStudy& study,
                                              const plan::Configuration& variant) const;
  Json explanation_of(const CaseStudy& study, const plan::Configuration& variant, bool weighs);
  explain::ShownMechanisms shown_mechanisms(const plan::Configuration& baseline,
                                            const plan::Configuration& variant, const Json& part);

  const StudyRequest& request_;
  const ProgramInput& input_;
  ProgramMatrix& matrix_;
  Records known_;  ///< By variant.
  int compilations_ = 0;
};

}  // namespace fpmatrix::study
