#pragma once

#include <functional>

#include "driver/study/study.hpp"

namespace fpmatrix::study {

/// The experiments beyond the matrix.
class FollowUps {
 public:
  FollowUps(const StudyContext& context, StudySubject& subject, CaseStudies& studies)
      : request_(context.request),
        setup_(context.setup),
        prober_(context.prober),
        subject_(subject),
        studies_(studies) {}

  /// Makes those that attribution asks for, and fills in the findings.
  void attribute();
  /// Makes those that a later run, or a merge, may ask for.
  void make_likely_ones();
  /// For a saved study: the findings that are pending, and the builds that they asked for.
  [[nodiscard]] Json unfinished() const;

 private:
  using Wanted = std::set<plan::Configuration>;

  /// Makes what `ask` wants for each case, until it wants nothing.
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
