#pragma once

#include <functional>

#include "driver/study/study.hpp"

namespace fpmatrix::study {

/// Builds and runs follow-ups: the variants beyond the matrix that the search asks for.
class FollowUps {
 public:
  FollowUps(const StudyContext& context, StudySubject& subject, CaseStudies& studies)
      : request_(context.request),
        setup_(context.setup),
        prober_(context.prober),
        subject_(subject),
        studies_(studies) {}

  /// Runs the search with the follow-ups that it asks for, and fills in the findings.
  void attribute();
  /// Makes the follow-ups that a later run, or a merge, is likely to ask for.
  void make_likely_ones();
  /// Returns the pending findings and the builds that they lack, for a saved study.
  [[nodiscard]] Json unfinished() const;

 private:
  using Wanted = std::set<plan::Configuration>;

  /// Builds and runs the variants that `ask` returns for each case, until it returns none.
  void run_until_done(const std::string& label, const std::function<Wanted(CaseStudy&)>& ask);
  void note(CaseStudy& study, const plan::Configuration& wanted) const;
  [[nodiscard]] plan::Configuration variant_named(const std::string& id) const;
  [[nodiscard]] Wanted untried_saved_variants(const CaseStudy& study) const;
  [[nodiscard]] std::vector<plan::Configuration> left_by_last_run(const char* list,
                                                                  const CaseStudy& study) const;

  const StudyRequest& request_;
  const StudySetup& setup_;
  const backend::FlagProber& prober_;
  StudySubject& subject_;
  std::vector<CaseStudy>& studies_;
};

}  // namespace fpmatrix::study
