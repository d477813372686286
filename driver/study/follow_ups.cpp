#include "driver/study/follow_ups.hpp"

#include "driver/attribute/likely_experiments.hpp"
#include "driver/subject/kernel/jobs.hpp"
#include "support/parallel.hpp"

namespace fpmatrix::study {
namespace {

/// If a variant has at most this many choices, every subset of them is built ahead. That takes at
/// most 16 builds.
constexpr int max_prebuilt_choices = 4;
/// The higher limit that applies once a run has shown which findings need more builds.
constexpr int max_prebuilt_choices_on_resume = 6;

}  // namespace

void FollowUps::attribute() {
  run_until_done("follow-up experiments", [&](CaseStudy& study) {
    attribute::Attribution answer = attribute::attribute_case(study.subject, study.variants);
    study.findings = std::move(answer.findings);
    const bool is_stuck = answer.wanted.empty() && !study.subject.out_of_reach.empty();
    // A variant that was built ahead, or by a shard, may let the search finish another way.
    return is_stuck ? untried_saved_variants(study) : answer.wanted;
  });
}

void FollowUps::make_likely_ones() {
  const bool is_ahead = request_.stage == Stage::build_only;
  std::map<const CaseStudy*, std::vector<plan::Configuration>> starts;
  for (const CaseStudy& study : studies_) {
    auto& own = starts[&study];
    // Start from a shard's follow-ups too, because another shard's variant may lead to one of them.
    for (const auto& [variant, seen] : study.subject.seen) {
      if (subject_.needs_builds_ahead(variant, study.index)) own.push_back(variant);
    }
  }
  run_until_done("likely follow-ups", [&](const CaseStudy& study) {
    Wanted wanted =
        attribute::likely_experiments(study.subject, starts.at(&study), max_prebuilt_choices);
    if (!is_ahead || !request_.is_resumed()) return wanted;
    const auto pending = left_by_last_run("pending", study);
    if (pending.empty()) return wanted;
    const auto asked_for = left_by_last_run("out_of_reach", study);
    wanted.merge(
        attribute::likely_experiments(study.subject, asked_for, max_prebuilt_choices_on_resume));
    wanted.merge(attribute::likely_experiments_from_code(study.subject, pending,
                                                         max_prebuilt_choices_on_resume));
    return wanted;
  });
}

Json FollowUps::unfinished() const {
  Json lists = {{"pending", Json::array()}, {"out_of_reach", Json::array()}};
  for (const CaseStudy& study : studies_) {
    const auto add = [&](const char* list, const plan::Configuration& variant) {
      lists[list].push_back(Json::array({study.name, variant.id()}));
    };
    for (const auto& variant : study.subject.out_of_reach) add("out_of_reach", variant);
    for (const attribute::Finding& finding : study.findings) {
      if (finding.pending) add("pending", finding.variants.front());
    }
  }
  return lists;
}

void FollowUps::run_until_done(const std::string& label,
                               const std::function<Wanted(CaseStudy&)>& ask) {
  std::vector<CaseStudy*> open;
  for (CaseStudy& study : studies_) open.push_back(&study);
  while (!open.empty()) {
    std::vector<Wanted> asked(open.size());
    parallel_for(open.size(), request_.jobs, [&](std::size_t k) { asked[k] = ask(*open[k]); });
    WantedCases requests;
    for (std::size_t k = 0; k < open.size(); ++k) {
      for (const auto& wanted : asked[k]) requests[wanted].push_back(open[k]->index);
    }
    if (!request_.is_out_of_time()) subject_.run_follow_ups(requests, label);
    std::vector<CaseStudy*> still_open;
    for (std::size_t k = 0; k < open.size(); ++k) {
      for (const auto& wanted : asked[k]) note(*open[k], wanted);
      if (!asked[k].empty()) still_open.push_back(open[k]);
    }
    open = std::move(still_open);
  }
}

void FollowUps::note(CaseStudy& study, const plan::Configuration& wanted) const {
  const auto seen = subject_.observation(wanted, study.index);
  if (!seen || (seen->model && has_text(seen->model->trouble, kernel::not_cached))) {
    study.subject.out_of_reach.insert(wanted);
  } else {
    study.subject.seen.emplace(wanted, *seen);
  }
}

plan::Configuration FollowUps::variant_named(const std::string& id) const {
  const auto variant = plan::parse_variant(id, setup_.compilers, plan::catalog());
  // An id does not show which parts of an umbrella flag, such as -ffast-math, its compiler lacks.
  return prober_.has_probed(variant) ? prober_.supported(variant) : variant;
}

FollowUps::Wanted FollowUps::untried_saved_variants(const CaseStudy& study) const {
  Wanted untried;
  for (const std::string& id : subject_.saved_variants(study.index)) {
    const plan::Configuration variant = variant_named(id);
    if (!study.subject.seen.contains(variant) && !study.subject.out_of_reach.contains(variant)) {
      untried.insert(variant);
    }
  }
  return untried;
}

std::vector<plan::Configuration> FollowUps::left_by_last_run(const char* list,
                                                             const CaseStudy& study) const {
  std::vector<plan::Configuration> variants;
  for (const Json& entry : request_.saved.at("work").value(list, Json::array())) {
    if (entry.at(0) == study.name) variants.push_back(variant_named(entry.at(1)));
  }
  return variants;
}

}  // namespace fpmatrix::study
