#include "driver/study/program/studied_program.hpp"
#include "driver/attribute/program/explain.hpp"
#include "driver/attribute/program/shared_cause.hpp"
#include "driver/study/program/program_findings.hpp"
#include "driver/study/program/program_matrix.hpp"
#include "support/error.hpp"
#include "support/shortcuts.hpp"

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
        matrix_(context, input, std::move(program)) {}

  CaseStudies run_matrix(const Variants& plan) override {
    matrix_.run_plan(plan);
    // `explain` minimises the flags later, so the search need not minimise the choices.
    return {{"program", {.baseline = plan.front(), .minimises_causes = false}}};
  }

  void run_follow_ups(const WantedCases& wanted, const std::string& label) override {
    Variants variants;
    for (const auto& [variant, cases] : wanted) variants.push_back(variant);
    if (can_explain() && !variants.empty()) matrix_.run_follow_ups(variants, label);
  }

  [[nodiscard]] std::optional<experiment::Observation> observation(
      const plan::Configuration& variant, std::size_t /*index*/) const override {
    return matrix_.observation(variant);
  }

  void finish_cases(const CaseStudies& cases) override {
    matrix_.end_runs();
    const CaseStudy& study = cases.front();
    if (request_.stage == Stage::merge)
      explained_ = saved_explanations(request_.saved.at("work"), study);
    for (const attribute::Finding& finding : study.findings) {
      if (can_explain() && !finding.pending) explain_all(study, finding.variants);
    }
  }

  [[nodiscard]] Json settings() const override {
    return {{"input", "program"},
            {"matrix", context_.setup.matrix_name},
            {"arguments", matrix_.about()["arguments"]},
            {"options", matrix_.about()["options"]},
            {"compiles", matrix_.compilations() + compilations_}};
  }

  void describe(const Variants& plan, const CaseStudies& cases, Json& document) override {
    const Json& about = matrix_.about();
    Records outcomes;
    for (const plan::Configuration& variant : plan) {
      document["variants"].push_back(matrix_.variant_json(variant));
      outcomes[variant.id()] = matrix_.outcome_of(variant);
    }
    Json& kernel = document["kernels"].emplace_back();
    for (const char* key : {"name", "file", "source", "digest"}) kernel[key] = about[key];
    document["cases"].push_back(
        program_case_json(about, cases.front(), outcomes, matrix_.outputs(), context_.prober));
    add_program_findings(
        document, about["name"], cases.front(), explained_,
        [&](const plan::Configuration& variant) { return reproduction(plan.front(), variant); });
  }

  [[nodiscard]] Json saved_work() const override {
    Json work = matrix_.saved();
    work["explained"] = list_of(explained_.parts);
    work["representatives"] = list_of(explained_.representatives);
    return work;
  }

  [[nodiscard]] SourceDigests sources() const override { return matrix_.sources(); }

 private:
  /// The same experiments undo each of these variants, which come simplest first. The simplest is
  /// explained, and stands for those whose code shows its causes too. The rest are taken likewise.
  void explain_all(const CaseStudy& study, Variants variants) {
    const plan::Configuration& baseline = study.subject.baseline;
    while (!variants.empty()) {
      const plan::Configuration simplest = variants.front();
      const Json& part = explained_.parts[simplest.id()] = explanation_of(baseline, simplest);
      std::map<std::string, explain::ShownMechanisms> by_executable;
      const auto shown_in = [&](const plan::Configuration& variant) {
        const auto [entry, is_new] =
            by_executable.try_emplace(study.subject.seen.at(variant).executable);
        if (is_new) entry->second = shown_mechanisms(baseline, variant, part);
        return entry->second;
      };
      std::erase_if(variants, [&](const plan::Configuration& variant) {
        // Without evidence, as for undefined behaviour, it must at least make the same choices.
        const bool shares = variant == simplest ||
                            attribute::compute_alike(study.subject.seen.at(simplest),
                                                     study.subject.seen.at(variant)) ||
                            explain::shows_same_causes(shown_in(simplest), shown_in(variant))
                                .value_or(attribute::is_part_of(study.subject, simplest, variant));
        if (shares) explained_.representatives[variant.id()] = simplest.id();
        return shares;
      });
    }
  }

  explain::ShownMechanisms shown_mechanisms(const plan::Configuration& baseline,
                                            const plan::Configuration& variant, const Json& part) {
    const program::Program& program = matrix_.users_program();
    std::vector<explain::BlamedMechanism> blamed;
    for (const Json& cause : part.at("experiments")) {
      blamed.push_back({join(cause.at("mechanisms"), "")});
      for (const Json& line : cause.at("lines")) {
        blamed.back().lines.insert(
            {fs::weakly_canonical(program.folder / line.at("file").get<std::string>()),
             line.at("line")});
      }
    }
    experiment::ProgramBuilds builds(program, matrix_.recipe_of(baseline),
                                     matrix_.recipe_of(variant), matrix_.scratch(), request_.jobs);
    return explain::find_shown_mechanisms(builds, blamed);
  }

  [[nodiscard]] bool can_explain() const {
    return request_.stage == Stage::whole && !request_.groups_only &&
           context_.setup.why_no_builds.empty();
  }

  /// Returns the variant's explanation. It is cached until its builds, their sources or their
  /// output change.
  Json explanation_of(const plan::Configuration& baseline, const plan::Configuration& variant) {
    const fs::path cached = matrix_.scratch() / "explained" / matrix_.digest_of_pair(variant);
    if (takes_shortcuts && fs::exists(cached)) return read_json(cached);
    const program::Program& program = matrix_.users_program();
    const explain::Explanation explanation =
        explain::explain({{program, matrix_.recipe_of(baseline), matrix_.recipe_of(variant),
                           input_.comparison_options, request_.jobs}},
                         matrix_.scratch());
    check_interrupt();
    compilations_ += explanation.compilations;
    Json part = explained_part(explanation, variant, baseline, program.folder);
    if (explanation.verdict == "explained") write_file(cached, dump_json(part));
    return part;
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
  Explained explained_;
  int compilations_ = 0;  ///< Compilations run by `explain`.
};

}  // namespace

void keep_variants_for(const program::Program& program, std::vector<plan::Configuration>& plan) {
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
  for (const plan::Configuration& variant : setup.plan) {
    if (!variant.axis_set().optional) continue;
    throw Error("{} runs kernels, and cannot build a program; choose another --matrix or --variant",
                variant.compiler().id);
  }
  StudyContext context(request, setup);
  StudiedProgram subject(context, input, std::move(program));
  return run_study(context, subject);
}

}  // namespace fpmatrix::study
