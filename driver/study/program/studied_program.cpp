#include "driver/study/program/studied_program.hpp"
#include "driver/study/program/explanations.hpp"
#include "driver/study/program/mixture.hpp"
#include "driver/study/program/plan_size.hpp"
#include "support/error.hpp"

namespace fpmatrix::study {
namespace {

using program::Language;

class StudiedProgram : public StudySubject {
 public:
  StudiedProgram(StudyContext& context, const ProgramInput& input,
                 std::optional<program::Program> program)
      : context_(context),
        request_(context.request),
        input_(input),
        matrix_(context, input, std::move(program)),
        explanations_(context.request, input, matrix_) {}

  Variants affordable(const Variants& plan) override {
    sized_ = size_plan(context_, matrix_, plan);
    explanations_.is_large = sized_.is_large;
    return sized_.variants;
  }

  CaseStudies run_matrix(const Variants& plan) override {
    matrix_.run_plan(plan);
    if (request_.times) matrix_.time_variants();
    // `explain` minimises the flags later, so the search need not minimise the choices.
    return {{"program", {.baseline = plan.front(), .minimises_causes = false}}};
  }

  void run_follow_ups(const WantedCases& wanted, const std::string& label) override {
    Variants variants;
    for (const auto& [variant, cases] : wanted) variants.push_back(variant);
    // A large program is not built again for each choice; `explain` finds the few that matter.
    if (can_explain() && !variants.empty() && !sized_.is_large)
      matrix_.run_follow_ups(variants, label);
  }

  [[nodiscard]] std::optional<experiment::Observation> observation(
      const plan::Configuration& variant, std::size_t /*index*/) const override {
    return matrix_.observation(variant);
  }

  void finish_cases(const CaseStudies& cases) override {
    matrix_.end_runs();
    const CaseStudy& study = cases.front();
    if (request_.stage == Stage::merge)
      explanations_.explained = saved_explanations(request_.saved.at("work"), study);
    if (!can_explain()) return;
    if (request_.times) recommend(study);
    if (sized_.is_large) return explanations_.explain_results(study);
    for (const attribute::Finding& finding : study.findings) {
      if (!finding.pending) explanations_.explain_all(study, finding.variants);
    }
  }

  [[nodiscard]] Json settings() const override {
    Json settings{{"input", "program"},
                  {"matrix", sized_.matrix},
                  {"arguments", matrix_.about()["arguments"]},
                  {"options", matrix_.about()["options"]},
                  {"compiles", matrix_.compilations() + explanations_.compilations()}};
    if (!sized_.not_tried.empty()) settings["not_tried"] = sized_.not_tried;
    return settings;
  }

  void describe(const Variants& plan, const CaseStudies& cases, Json& document) override {
    const Json& about = matrix_.about();
    Records outcomes;
    for (const plan::Configuration& variant : plan) {
      document["variants"].push_back(matrix_.variant_json(variant));
      if (significance_.contains(variant.id()))
        document["variants"].back()["significance"] = significance_.at(variant.id());
      outcomes[variant.id()] = matrix_.outcome_of(variant);
    }
    Json& kernel = document["kernels"].emplace_back();
    for (const char* key : {"name", "file", "source", "digest"}) kernel[key] = about[key];
    document["cases"].push_back(
        program_case_json(about, cases.front(), outcomes, matrix_.outputs(), context_.prober));
    if (request_.times && outcomes.at(plan.front().id()).contains("time"))
      document["cases"].back()["is_timed"] = true;
    if (!mixture_.is_null()) document["cases"].back()["mixture"] = mixture_;
    add_program_findings(
        document, about["name"], cases.front(), explanations_.explained,
        [&](const plan::Configuration& variant) { return reproduction(plan.front(), variant); });
  }

  [[nodiscard]] Json saved_work() const override {
    Json work = matrix_.saved();
    work["explained"] = list_of(explanations_.explained.parts);
    work["representatives"] = list_of(explanations_.explained.representatives);
    return work;
  }

  [[nodiscard]] SourceDigests sources() const override { return matrix_.sources(); }

 private:
  [[nodiscard]] bool can_explain() const {
    return request_.stage == Stage::whole && !request_.groups_only &&
           context_.setup.why_no_builds.empty();
  }

  /// Weighs the variants that are quicker than the quickest identical one, until one is within
  /// rounding. Then looks for a mixture of the quickest with strict files.
  void recommend(const CaseStudy& study) {
    Variants timed = study.variants;
    std::erase_if(timed,
                  [&](auto& variant) { return !matrix_.outcome_of(variant).contains("time"); });
    timed = attribute::simplest_first(study.subject, timed);
    const auto seconds = [&](auto& variant) -> double {
      return matrix_.outcome_of(variant)["time"]["seconds"];
    };
    std::stable_sort(timed.begin(), timed.end(),
                     [&](auto& one, auto& other) { return seconds(one) < seconds(other); });
    const auto result_of = [&](auto& variant) { return study.subject.seen.at(variant).result; };
    std::set<std::string> weighed;
    for (const plan::Configuration& variant : timed) {
      if (result_of(variant) == result_of(study.subject.baseline) || request_.is_out_of_time())
        break;
      if (!weighed.insert(result_of(variant)).second) continue;
      const Json& verdict = significance_[variant.id()] =
          explanations_.significance_of(study, variant);
      if (verdict.value("verdict", "") == "within-rounding") break;
    }
    if (weighed.empty() || request_.is_out_of_time() || matrix_.users_program().sources.size() < 2)
      return;
    const plan::Configuration& quickest = timed.front();
    const auto strict = std::find_if(timed.begin(), timed.end(), [&](auto& variant) {
      return result_of(variant) == result_of(study.subject.baseline) &&
             &variant.compiler() == &quickest.compiler();
    });
    if (strict == timed.end()) return;
    // Where the two tie, a mixture has nothing to gain.
    if (matrix_.outcome_of(quickest)["time"]["high"] >= matrix_.outcome_of(*strict)["time"]["low"])
      return;
    mixture_ = strict_mixture(explanations_.pair_of(*strict, quickest), matrix_.scratch(),
                              request_.deadline);
    if (!mixture_.is_null())
      mixture_.update({{"variant", quickest.id()}, {"identical", strict->id()}});
  }

  [[nodiscard]] std::string reproduction(const plan::Configuration& baseline,
                                         const plan::Configuration& variant) const {
    Strings command{"fpmatrix", "study"};
    append(command, request_.inputs);
    append(command, input_.options);
    append(command, compilers_by_path(request_));
    append(command, {"--variant", baseline.id(), "--variant", variant.id()});
    if (!matrix_.about()["arguments"].empty()) command.emplace_back("--");
    append(command, matrix_.about()["arguments"].get<Strings>());
    return shell_join(command);
  }

  StudyContext& context_;
  const StudyRequest& request_;
  const ProgramInput& input_;
  ProgramMatrix matrix_;
  VariantExplanations explanations_;
  SizedPlan sized_;
  Records significance_;  ///< By variant.
  Json mixture_;
};

}  // namespace

void keep_variants_for(const program::Program& program, std::vector<plan::Configuration>& plan) {
  for (const plan::Configuration& variant : plan) {
    if (!variant.axis_set().optional) continue;
    throw Error("{} runs kernels, and cannot build a program; choose another --matrix or --variant",
                variant.compiler().id);
  }
  const bool cuda = program.has(Language::cuda);
  const bool fortran = program.has(Language::fortran);
  std::erase_if(plan, [&](const plan::Configuration& variant) {
    const toolchain::Family& family = variant.compiler().traits();
    const auto& axes = variant.axis_set().axes;
    // An axis with `needs` sets a macro that only kernels read.
    const bool for_kernels = std::any_of(axes.begin(), axes.end(), [&](const plan::Axis& axis) {
      return !axis.needs.empty() && !axis.undo_only && !variant.is_default(axis);
    });
    return for_kernels || cuda != family.compiles(Language::cuda) ||
           (!cuda && !family.compiles(fortran ? Language::fortran : Language::c)) ||
           (!cuda && !program.is_project() && program.has(Language::c) &&
            !family.compiles(Language::c));
  });
  if (plan.empty()) {
    const Language needed = cuda ? Language::cuda : fortran ? Language::fortran : Language::c;
    Strings programs;
    for (const toolchain::Family& family : toolchain::families()) {
      if (family.compiles(needed)) programs.push_back(family.programs.at(needed));
    }
    throw Error("no variant of the plan can build the program: it needs {}",
                join(programs, " or "));
  }
  const auto baseline = std::find_if(plan.begin(), plan.end(),
                                     [](const auto& variant) { return variant.choices().empty(); });
  if (baseline != plan.end()) std::rotate(plan.begin(), baseline, baseline + 1);
}

Json study_program(const StudyRequest& request, const StudySetup& setup, const ProgramInput& input,
                   std::optional<program::Program> program) {
  StudyContext context(request, setup);
  StudiedProgram subject(context, input, std::move(program));
  return run_study(context, subject);
}

}  // namespace fpmatrix::study
