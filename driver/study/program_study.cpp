#include "driver/study/program_study.hpp"

#include "driver/explain/code_view.hpp"
#include "driver/explain/explanation_json.hpp"
#include "driver/program/drivers.hpp"
#include "driver/results/document.hpp"
#include "driver/study/case_json.hpp"
#include "driver/study/program_findings.hpp"
#include "driver/support/digest.hpp"
#include "driver/support/error.hpp"

namespace fpmatrix::study {
namespace {

using program::Language;

const std::string program_precision = "program";

/// The plan names C++ compilers. Their siblings take each source by its extension.
probe::Compiler driver_for(const probe::Compiler& compiler, const program::Program& program) {
  const bool fortran = program.has(Language::fortran);
  if (compiler.family == "nvcc" || program.is_project() || !(fortran || program.has(Language::c)))
    return compiler;
  return program::sibling(compiler, fortran ? Language::fortran : Language::c);
}

std::string digest_of(const program::Changes& changes) {
  Digest digest;
  for (const auto& [place, value] : changes) {
    digest.add(fmt::format("{} {} {} {}", place.stream, place.line, place.field, value));
  }
  return digest.hex();
}

class ProgramStudy {
 public:
  ProgramStudy(const Request& request, const Setting& setting, ProgramInput input)
      : request_(request),
        setting_(setting),
        input_(std::move(input)),
        lock_(request.work_folder()),
        builder_(request.work_folder(), request.jobs),
        prober_(setting.backends, builder_),
        scratch_(builder_.folder() / "program") {
    if (!input_.program.standard_input.empty()) {
      // Each explanation reads it again, and a pipe can be read only once.
      write_file(scratch_ / "stdin", read_file(input_.program.standard_input));
      input_.program.standard_input = scratch_ / "stdin";
    }
  }

  Json run() {
    prober_.probe(setting_.plan);
    for (const plan::Configuration& planned : setting_.plan) {
      plan_.push_back(prober_.supported(planned));
    }
    document_ = results::begin_document({{"input", "program"}, {"matrix", setting_.matrix_name}},
                                        setting_.machine, plan_, prober_.verdicts());
    run_matrix();
    for (const Group& group : groups_) {
      if (&group == &groups_.front()) continue;
      for (const Variants& alike : by_likely_cause(group.variants, plan_.front())) {
        explain_result(group.result, alike);
      }
    }
    document_["study"]["compiles"] = compiles_;
    results::save(document_, request_.output);
    return document_;
  }

 private:
  [[nodiscard]] std::string name() const { return input_.program.name; }

  program::Recipe recipe_of(const plan::Configuration& variant) {
    const probe::Compiler& compiler = variant.compiler();
    if (!drivers_.contains(compiler.id))
      drivers_[compiler.id] = driver_for(compiler, input_.program);
    const plan::Flags flags = setting_.backends.of(variant).flags(variant);
    program::Recipe recipe{{drivers_[compiler.id], flags.compile}};
    if (compiler.family == "nvcc") return recipe;
    recipe.link_flags = flags.link;
    if (input_.program.has(Language::cxx) && recipe.build.compiler.path != compiler.path) {
      recipe.link_flags->emplace_back("-lstdc++");
    }
    return recipe;
  }

  explain::Request against_baseline(const plan::Configuration& variant) {
    return {input_.program, recipe_of(plan_.front()), recipe_of(variant), input_.leniency, false,
            request_.jobs};
  }

  [[nodiscard]] std::string obstacle(const plan::Configuration& variant) const {
    return setting_.backends.of(variant).obstacle(variant);
  }

  void run_matrix() {
    explain::Session session(against_baseline(plan_.front()), scratch_);
    std::vector<program::Recipe> recipes;
    for (const plan::Configuration& variant : plan_) {
      if (prober_.refusal(variant) == nullptr && obstacle(variant).empty()) {
        recipes.push_back(recipe_of(variant));
      }
    }
    session.observe_all(recipes);
    session.find_more_noise();
    attribute::Subject subject{plan_.front()};
    Json instance{{"kernel", name()},
                  {"precision", program_precision},
                  {"about", "What the program prints and writes, and how it ends"},
                  {"baseline", plan_.front().id()},
                  {"results", Json::array()},
                  {"failures", Json::array()}};
    for (const plan::Configuration& variant : plan_) {
      subject.seen[variant].result = add_variant(session, variant, instance["failures"]);
    }
    for (const Group& group : groups_) {
      const program::Recipe recipe = recipe_of(group.variants.front());
      const auto outputs = session.describe(recipe, program::places_of(*session.changes(recipe)));
      instance["results"].push_back({{"id", group.result},
                                     {"is_baseline", &group == &groups_.front()},
                                     {"variants", ids_of(group.variants)},
                                     {"outputs", explain::outputs_json(outputs)}});
    }
    instance["effects"] =
        effects_json(subject, plan_, [&](auto& at) { return prober_.refusal(at); });
    document_["cases"].push_back(instance);
    const program::Source& main = input_.program.sources.front();
    document_["kernels"].push_back(
        {{"name", name()},
         {"file", explain::shown_path(main.path(), input_.program.folder)},
         {"source", read_file(main.path())}});
    compiles_ += session.workshop().compilations();
  }

  /// Returns its result, or nothing if it did not run.
  std::string add_variant(explain::Session& session, const plan::Configuration& variant,
                          Json& failures) {
    Json json = results::begin_variant(variant, setting_.backends.of(variant).flags(variant), true);
    json["commands"] = Json::array();
    json["listings"] = Json::object();
    const auto set_status = [&](const std::string& status, const std::string& reason) {
      json["status"] = status;
      if (status != "ran") json["reason"] = reason;
      document_["variants"].push_back(json);
      if (status == "ran" || status == "built" || prober_.refusal(variant) != nullptr) return;
      failures.push_back({{"variant", variant.id()}, {"status", status}, {"reason", reason}});
    };
    if (const backend::FlagVerdict* refusal = prober_.refusal(variant)) {
      set_status(refusal->kind_name(), refusal->reason);
      return {};
    }
    const program::Recipe recipe = recipe_of(variant);
    const program::Built built = session.built(recipe);
    for (const Strings& command : built.commands) json["commands"].push_back(shell_join(command));
    if (!built.ok()) json["log"] = fmt::format("{:.4000}", built.outcome.log);
    if (!built.ok() || !obstacle(variant).empty()) {
      set_status(built.ok() ? "built" : "failed",
                 built.ok() ? obstacle(variant) : backend::first_complaint(built.outcome.log));
      return {};
    }
    const program::Run& run = session.run_of(recipe);
    if (!run.finished || run.crashed) {
      set_status(run.timed_out ? "timed-out" : "crashed", run.ending);
    } else {
      set_status(session.noise().results.empty() ? "ran" : "nondeterministic",
                 "some results move between runs of one build, and are left out");
    }
    std::string result = digest_of(*session.changes(recipe));
    const auto group = std::find_if(groups_.begin(), groups_.end(),
                                    [&](const Group& other) { return other.result == result; });
    (group == groups_.end() ? groups_.emplace_back(Group{result}) : *group)
        .variants.push_back(variant);
    return result;
  }

  void explain_result(const std::string& result, const Variants& variants) {
    const explain::Explanation explanation =
        explain::explain(against_baseline(variants.front()), scratch_);
    compiles_ += explanation.compilations;
    Strings command{"fpmatrix", "study"};
    append(command, request_.inputs);
    append(command, input_.options);
    for (const std::string& compiler : listed(request_.compilers)) {
      if (has_text(compiler, "/")) append(command, {"--compiler", compiler});
    }
    append(command, {"--variant", plan_.front().id(), "--variant", variants.front().id()});
    if (!input_.program.arguments.empty()) command.emplace_back("--");
    append(command, input_.program.arguments);
    add_program_finding(document_,
                        {{"kernel", name()},
                         {"precision", program_precision},
                         {"result", result},
                         {"baseline", plan_.front().id()},
                         {"reproduce", shell_join(command)}},
                        variants, explanation, input_.program.folder);
  }

  const Request& request_;
  const Setting& setting_;
  ProgramInput input_;
  FolderLock lock_;
  build::Builder builder_;
  backend::FlagProber prober_;
  fs::path scratch_;
  std::map<std::string, probe::Compiler> drivers_;
  Variants plan_;
  std::vector<Group> groups_;  ///< The baseline's is first.
  Json document_;
  int compiles_ = 0;
};

}  // namespace

void keep_variants_for(const program::Program& program, std::vector<plan::Configuration>& plan) {
  const bool cuda = program.has(Language::cuda);
  const bool fortran = program.has(Language::fortran);
  std::erase_if(plan, [&](const plan::Configuration& variant) {
    const std::string& family = variant.compiler().family;
    const auto& axes = variant.axis_set().axes;
    // Such an axis sets a macro that only kernels read.
    const bool for_kernels = std::any_of(axes.begin(), axes.end(), [&](const plan::Axis& axis) {
      return !axis.needs.empty() && !axis.undo_only && !variant.is_default(axis);
    });
    return for_kernels || cuda != (family == "nvcc") || (fortran && !cuda && family != "gcc");
  });
  if (plan.empty()) {
    throw Error("no variant of the plan can build the program: it needs {}", cuda ? "nvcc"
                                                                             : fortran
                                                                                 ? "gfortran"
                                                                                 : "gcc or clang");
  }
  const auto baseline = std::find_if(plan.begin(), plan.end(),
                                     [](const auto& variant) { return variant.choices().empty(); });
  if (baseline != plan.end()) std::rotate(plan.begin(), baseline, baseline + 1);
}

Json study_program(const Request& request, const Setting& setting, ProgramInput input) {
  for (const plan::Configuration& variant : setting.plan) {
    if (!variant.axis_set().optional) continue;
    throw Error("{} runs kernels, and cannot build a program; choose another --matrix or --variant",
                variant.compiler().id);
  }
  return ProgramStudy(request, setting, std::move(input)).run();
}

}  // namespace fpmatrix::study
