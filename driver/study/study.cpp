#include "driver/study/study.hpp"
#include "driver/report/results/document.hpp"
#include "driver/study/follow_ups.hpp"
#include "driver/study/provenance.hpp"
#include "driver/study/shards.hpp"

namespace fpmatrix::study {
namespace {

/// Groups the variants by result, and sets the case's baseline. That is the first variant that ran
/// the case or, if none did, the first that has it.
void group_by_result(const StudySubject& subject, const Variants& plan, CaseStudy& study) {
  for (const plan::Configuration& variant : plan) {
    const auto seen = subject.observation(variant, study.index);
    if (!seen) continue;
    if (study.subject.seen.empty() || (study.groups.empty() && !seen->result.empty())) {
      study.subject.baseline = variant;
    }
    study.variants.push_back(variant);
    study.subject.seen.emplace(variant, *seen);
    if (seen->result.empty()) continue;
    auto group = std::find_if(study.groups.begin(), study.groups.end(),
                              [&](const Group& other) { return other.result == seen->result; });
    if (group == study.groups.end()) group = study.groups.insert(group, {seen->result});
    group->variants.push_back(variant);
  }
}

}  // namespace

StudyContext::StudyContext(const StudyRequest& request, const StudySetup& setup)
    : request(request),
      setup(setup),
      workspace(request),
      builder(request.work_folder(), request.jobs),
      prober(setup.backends, builder) {
  if (request.is_resumed()) prober.restore(request.saved.at("work").at("probes"));
}

Json run_study(StudyContext& context, StudySubject& subject) {
  const StudyRequest& request = context.request;
  Variants plan = subject.affordable(share_of(context.setup.plan, request.shard));
  context.prober.probe(plan);
  for (plan::Configuration& variant : plan) variant = context.prober.supported(variant);

  CaseStudies cases = subject.run_matrix(plan);
  for (std::size_t index = 0; index < cases.size(); ++index) {
    cases[index].index = index;
    group_by_result(subject, plan, cases[index]);
  }
  FollowUps follow_ups(context, subject, cases);
  follow_ups.attribute();
  subject.finish_cases(cases);
  // Prepare follow-ups for a later run or merge. A merge sees all variants together, so it may undo
  // choices in a different order than a shard did.
  if (request.shard.count > 0 || request.stage == Stage::build_only) follow_ups.make_likely_ones();

  if (is_to_be_saved(request)) {
    Json work = subject.saved_work();
    work["probes"] = context.prober.saved();
    work.update(follow_ups.unfinished());
    save_study(request, context.setup, subject.sources(), std::move(work));
  }
  if (request.stage == Stage::build_only) return {};

  Json document = results::begin_document(subject.settings(), context.setup.machine, plan,
                                          context.prober.verdicts());
  subject.describe(plan, cases, document);
  add_provenance(document, request, context.setup);
  results::save(document, request.output);
  return document;
}

}  // namespace fpmatrix::study
