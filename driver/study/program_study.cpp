#include "driver/study/program_study.hpp"

#include "driver/explain/code_view.hpp"
#include "driver/program/drivers.hpp"
#include "driver/results/document.hpp"
#include "driver/study/case_json.hpp"
#include "driver/study/packed_program.hpp"
#include "driver/study/program_case.hpp"
#include "driver/study/program_findings.hpp"
#include "driver/study/program_outcomes.hpp"
#include "driver/study/provenance.hpp"
#include "driver/study/shards.hpp"
#include "driver/study/workplace.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/resources.hpp"
#include "support/shortcuts.hpp"

namespace fpmatrix::study {
namespace {

using program::Language;

/// The plan names C++ compilers. Their siblings take each source by its extension.
probe::Compiler driver_for(const probe::Compiler& compiler, const program::Program& program) {
  const bool fortran = program.has(Language::fortran);
  if (compiler.family == "nvcc" || program.is_project() || !(fortran || program.has(Language::c)))
    return compiler;
  return program::sibling(compiler, fortran ? Language::fortran : Language::c);
}

/// The choices that change what is compared, whatever the machine and its paths.
Strings comparing_options(const program::Program& program, const program::Leniency& leniency,
                          const fs::path& work) {
  std::set<std::string> macros;
  for (const program::Source& source : program.sources) {
    for (const std::string& flag : source.flags) {
      if (flag.starts_with("-D") && !has_text(flag, work.string())) macros.insert(flag);
      if (flag.starts_with("-std=") && !program.is_project()) macros.insert(flag);
    }
  }
  Strings words(macros.begin(), macros.end());
  if (!program.run_command.empty()) append(words, {"--run", program.run_command});
  for (const std::string& file : program.output_files) append(words, {"--output-file", file});
  for (const std::string& pattern : leniency.ignore) append(words, {"--ignore", pattern});
  if (leniency.tolerance > 0) append(words, {"--tolerance", fmt::to_string(leniency.tolerance)});
  return words;
}

/// A list of pairs in a saved study. Of a key that several shards have, the first's.
Records records_in(const Json& list) {
  Records records;
  for (const Json& pair : list) records.emplace(pair.at(0), pair.at(1));
  return records;
}

Json list_of(const Records& records) {
  Json list = Json::array();
  for (const auto& [key, record] : records) list.push_back(Json::array({key, record}));
  return list;
}

/// Each stage leaves records, and the document is made from those alone. So a stage may as well
/// have been done elsewhere: the builds on a login node, or the runs in shards.
class ProgramStudy {
 public:
  ProgramStudy(const Request& request, const Setting& setting, const ProgramInput& input,
               std::optional<program::Program> program)
      : request_(request),
        setting_(setting),
        input_(input),
        program_(std::move(program)),
        workplace_(request),
        builder_(request.work_folder(), request.jobs),
        prober_(setting.backends, builder_),
        scratch_(builder_.folder() / "program") {
    if (request.is_resumed()) {
      restore(request.saved.at("work"));
    } else {
      program::keep_standard_input(*program_, scratch_ / "stdin");
    }
  }

  Json run() {
    const Variants share = share_of(setting_.plan, request_.shard);
    prober_.probe(share);
    for (const plan::Configuration& planned : share) plan_.push_back(prober_.supported(planned));
    if (!request_.is_resumed()) build_matrix();
    Json document;
    if (request_.stage == Stage::whole) run_matrix();
    if (request_.stage != Stage::build_only) document = make_document();
    if (is_to_be_saved(request_)) save_for_later();
    if (!document.is_null()) results::save(document, request_.output);
    return document;
  }

 private:
  void restore(const Json& work) {
    prober_.restore(work.at("probes"));
    about_ = work.at("about");
    packed_ = work.at("program");
    for (const auto& [id, packed] : records_in(work.at("builds"))) {
      builds_[id] = unpack_build(packed, builder_.folder());
    }
    if (request_.stage != Stage::merge) return;
    outcomes_ = records_in(work.at("outcomes"));
    outputs_ = records_in(work.at("outputs"));
    explained_ = records_in(work.at("explained"));
    // Shards hold their variants against their own run of the baseline.
    for (const Json& pair : work.at("outputs")) {
      if (pair.at(1).at("output_digest") == outputs_.at(pair.at(0)).at("output_digest")) continue;
      if (pair.at(0) != outcomes_.at(setting_.plan.front().id()).at("result")) continue;
      throw Error(
          "the baseline printed something else in each shard, so they cannot be merged; leave out "
          "what changes between runs with --ignore");
    }
  }

  void save_for_later() const {
    Records builds;
    for (const auto& [id, built] : builds_) builds[id] = pack_build(built, builder_.folder());
    save_study(request_, setting_, files_,
               {{"probes", prober_.saved()},
                {"about", about_},
                {"program", packed_},
                {"builds", list_of(builds)},
                {"outcomes", list_of(outcomes_)},
                {"outputs", list_of(outputs_)},
                {"explained", list_of(explained_)}});
  }

  program::Recipe recipe_of(const plan::Configuration& variant) {
    const probe::Compiler& compiler = variant.compiler();
    if (!drivers_.contains(compiler.id)) drivers_[compiler.id] = driver_for(compiler, *program_);
    const plan::Flags flags = setting_.backends.of(variant).flags(variant);
    program::Recipe recipe{{drivers_[compiler.id], flags.compile}};
    if (compiler.family == "nvcc") return recipe;
    recipe.link_flags = flags.link;
    if (program_->has(Language::cxx) && recipe.build.compiler.path != compiler.path) {
      recipe.link_flags->emplace_back("-lstdc++");
    }
    return recipe;
  }

  void build_matrix() {
    Variants usable = plan_;
    std::erase_if(usable, [&](auto& variant) { return prober_.refusal(variant) != nullptr; });
    std::vector<program::Recipe> recipes;
    for (const plan::Configuration& variant : usable) recipes.push_back(recipe_of(variant));
    const program::Build& strict = recipes.front().build;
    program::Workshop workshop(*program_, scratch_ / "build", request_.jobs,
                               explain::rules_for(strict, *program_).compile_only);
    const program::Built baseline = workshop.build({recipes.front()}, "baseline").front();
    if (!baseline.ok()) {
      throw Error("the baseline ({}) failed to build:\n{}", strict.text(), baseline.failure());
    }
    for (std::size_t k = 0; program::Built & built : workshop.build(recipes, "matrix")) {
      builds_[usable[k++].id()] = std::move(built);
    }
    compiles_ += workshop.compilations();

    const fs::path& work = builder_.folder();
    const ProgramIdentity identity = identify_program(*program_, baseline, strict.compiler, work);
    const program::Source& main = program_->sources.front();
    files_ = identity.files;
    about_ = {{"name", program_->name},
              {"file", explain::shown_path(main.path(), program_->folder)},
              {"source", read_file(main.path())},
              {"digest", identity.source_digest},
              {"input_digest", identity.input_digest},
              {"arguments", program_->arguments},
              {"options", comparing_options(*program_, input_.leniency, work)}};
    if (is_to_be_saved(request_)) packed_ = pack_program(*program_, baseline, work);
  }

  [[nodiscard]] program::Program unpacked() const {
    program::Program program = unpack_program(packed_, builder_.folder(), scratch_ / "libraries");
    program.launcher = request_.launcher;
    program.timeout_seconds = input_.timeout_seconds;
    return program;
  }

  [[nodiscard]] std::string obstacle(const plan::Configuration& variant) const {
    return setting_.backends.of(variant).obstacle(variant);
  }

  void run_matrix() {
    // Every build is made, so a recipe has only to name it.
    const auto name_of = [](const plan::Configuration& variant) {
      return program::Recipe{{variant.compiler(), {variant.id()}}};
    };
    const program::Recipe baseline = name_of(plan_.front());
    explain::Request request{program_ ? *program_ : unpacked(),
                             baseline,
                             baseline,
                             input_.leniency,
                             false,
                             request_.jobs};
    Variants running;
    std::vector<program::Recipe> recipes;
    for (const plan::Configuration& variant : plan_) {
      if (prober_.refusal(variant) != nullptr) continue;
      const program::Built& built = request.prebuilt[name_of(variant).key()] =
          builds_.at(variant.id());
      if (!built.ok() || !obstacle(variant).empty()) continue;
      running.push_back(variant);
      recipes.push_back(name_of(variant));
    }
    if (const std::string reason = obstacle(plan_.front()); !reason.empty()) {
      throw Error("the program builds, but it needs a GPU to run: {}", reason);
    }
    explain::Session session(request, scratch_);
    session.observe_all(recipes);
    session.find_more_noise();
    for (std::size_t k = 0; k < running.size(); ++k) {
      const Json& outcome = outcomes_[running[k].id()] = outcome_of_run(session, recipes[k]);
      const std::string result = outcome["result"];
      if (!outputs_.contains(result)) outputs_[result] = describe_output(session, recipes[k]);
    }
  }

  /// The variant's `status`, with its `reason` and its `result` if it has them.
  [[nodiscard]] Json outcome_of(const plan::Configuration& variant) const {
    if (const backend::FlagVerdict* refusal = prober_.refusal(variant)) {
      return {{"status", refusal->kind_name()}, {"reason", refusal->reason}};
    }
    if (const program::Built& built = builds_.at(variant.id()); !built.ok()) {
      return {{"status", "failed"},
              {"reason", backend::first_complaint(built.outcome.log)},
              {"log", fmt::format("{:.4000}", built.outcome.log)}};
    }
    if (outcomes_.contains(variant.id())) return outcomes_.at(variant.id());
    return {{"status", "built"}, {"reason", obstacle(variant)}};
  }

  [[nodiscard]] Json variant_json(const plan::Configuration& variant) const {
    Json json = results::begin_variant(variant, setting_.backends.of(variant).flags(variant), true);
    json["commands"] = Json::array();
    json["listings"] = Json::object();
    if (const auto built = builds_.find(variant.id()); built != builds_.end()) {
      for (const Strings& words : built->second.commands)
        json["commands"].push_back(shell_join(words));
    }
    json.update(outcome_of(variant));
    json.erase("result");
    return json;
  }

  Json make_document() {
    Json document = results::begin_document({{"input", "program"},
                                             {"matrix", setting_.matrix_name},
                                             {"arguments", about_["arguments"]},
                                             {"options", about_["options"]}},
                                            setting_.machine, plan_, prober_.verdicts());
    for (const plan::Configuration& variant : plan_) {
      document["variants"].push_back(variant_json(variant));
    }
    Json& kernel = document["kernels"].emplace_back();
    for (const char* key : {"name", "file", "source", "digest"}) kernel[key] = about_[key];
    Records outcomes;
    for (const plan::Configuration& variant : plan_) outcomes[variant.id()] = outcome_of(variant);
    document["cases"].push_back(program_case_json(about_, plan_, outcomes, outputs_, prober_));
    const std::vector<Group> all = grouped_by_result(plan_, outcomes);
    for (auto group = all.begin() + 1; group != all.end(); ++group) {
      for (const Variants& alike : by_likely_cause(group->variants, plan_.front())) {
        add_program_finding(document,
                            {{"kernel", about_["name"]},
                             {"precision", program_precision},
                             {"result", group->result},
                             {"baseline", plan_.front().id()},
                             {"reproduce", reproduction(alike.front())}},
                            alike, explanation_of(alike.front()));
      }
    }
    document["study"]["compiles"] = compiles_;
    add_provenance(document, request_, setting_);
    return document;
  }

  Json explanation_of(const plan::Configuration& variant) {
    if (explained_.contains(variant.id())) return explained_.at(variant.id());
    if (request_.groups_only || !setting_.why_no_builds.empty()) return pending_part();
    const fs::path kept = scratch_ / "explained" / explanation_key(variant);
    if (takes_shortcuts && fs::exists(kept)) return explained_[variant.id()] = read_json(kept);
    if (!program_) {
      program_ = input_.read();
      program_->standard_input = unpacked().standard_input;
    }
    const explain::Explanation explanation =
        explain::explain({*program_, recipe_of(plan_.front()), recipe_of(variant), input_.leniency,
                          false, request_.jobs},
                         scratch_);
    check_interrupt();
    compiles_ += explanation.compilations;
    Json& part = explained_[variant.id()] =
        explained_part(explanation, variant, plan_.front(), program_->folder);
    if (explanation.verdict == "explained") write_file(kept, dump_json(part));
    return part;
  }

  /// An explanation stands while its two builds, their sources and what they print are the same.
  [[nodiscard]] std::string explanation_key(const plan::Configuration& variant) const {
    Digest digest;
    digest.add(edition_of_files({"variants"}))
        .add(setting_.machine.identity())
        .add(dump_json(about_));
    for (const plan::Configuration* side : {&plan_.front(), &variant}) {
      const std::string result = outcomes_.at(side->id()).at("result");
      digest.add(side->id()).add(side->compiler().identity).add(dump_json(outputs_.at(result)));
      if (!builds_.contains(side->id())) continue;
      digest.add(builds_.at(side->id()).executable.string());
      for (const Strings& command : builds_.at(side->id()).commands) digest.add(command);
    }
    return digest.hex();
  }

  [[nodiscard]] std::string reproduction(const plan::Configuration& variant) const {
    Strings command{"fpmatrix", "study"};
    append(command, request_.inputs);
    append(command, input_.options);
    append(command, compilers_by_path(request_));
    append(command, {"--variant", plan_.front().id(), "--variant", variant.id()});
    if (!about_["arguments"].empty()) command.emplace_back("--");
    append(command, about_["arguments"].get<Strings>());
    return shell_join(command);
  }

  const Request& request_;
  const Setting& setting_;
  const ProgramInput& input_;
  std::optional<program::Program> program_;
  Workplace workplace_;
  build::Builder builder_;
  backend::FlagProber prober_;
  fs::path scratch_;
  std::map<std::string, probe::Compiler> drivers_;
  Variants plan_;
  int compiles_ = 0;

  Json about_;
  Json packed_;
  SourceDigests files_;
  std::map<std::string, program::Built> builds_;  ///< These three are by variant,
  Records outcomes_;
  Records explained_;
  Records outputs_;  ///< and this by result.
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

Json study_program(const Request& request, const Setting& setting, const ProgramInput& input,
                   std::optional<program::Program> program) {
  for (const plan::Configuration& variant : setting.plan) {
    if (!variant.axis_set().optional) continue;
    throw Error("{} runs kernels, and cannot build a program; choose another --matrix or --variant",
                variant.compiler().id);
  }
  return ProgramStudy(request, setting, input, std::move(program)).run();
}

}  // namespace fpmatrix::study
