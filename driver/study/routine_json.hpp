#pragma once

#include "driver/run/jobs.hpp"
#include "driver/study/case_study.hpp"
#include "driver/support/json.hpp"
#include "driver/verdict/verdict.hpp"

namespace fpmatrix::study {

/// A case that is a standard routine, with its inputs, as the verdict library sees it.
class RoutineCase {
 public:
  explicit RoutineCase(const kernel::Case& instance);
  RoutineCase(const RoutineCase&) = delete;
  RoutineCase& operator=(const RoutineCase&) = delete;

  [[nodiscard]] const verdict::Reference& reference() const { return reference_; }
  /// Of the case's whole output, decisions included.
  [[nodiscard]] verdict::Verdict judge(const std::vector<long double>& output) const;

 private:
  const kernel::Case& instance_;
  std::string inputs_;
  verdict::Reference reference_;
};

/// The fields of a verdict that results keep: not the profile, which only a plot needs.
Json brief_json(const verdict::Verdict& verdict);

/// Adds to a case's JSON its routine, and to each of its results the verdict and the order.
void add_routine(Json& json, const CaseStudy& study, const run::JobRunner& runner);

}  // namespace fpmatrix::study
