#include "driver/study/program/explanations.hpp"

#include "driver/attribute/program/explain.hpp"
#include "support/shortcuts.hpp"

namespace fpmatrix::study {
namespace {

/// Returns the variants whose result is not the baseline's, the simplest first.
Variants differing_variants(const CaseStudy& study) {
  Variants all;
  for (std::size_t k = 1; k < study.groups.size(); ++k) append(all, study.groups[k].variants);
  return attribute::simplest_first(study.subject, all);
}

}  // namespace

experiment::ProgramPair VariantExplanations::pair_of(const plan::Configuration& a,
                                                     const plan::Configuration& b) {
  return {matrix_.users_program(), matrix_.recipe_of(a), matrix_.recipe_of(b),
          input_.comparison_options, request_.jobs};
}

/// Returns the variant to compare this one with. Where builds or runs are slow, that is the
/// simplest optimised one of its compiler that has the baseline's result. Explanations then share
/// their builds.
plan::Configuration VariantExplanations::model_for(const CaseStudy& study,
                                                   const plan::Configuration& variant) const {
  if (!is_large && !request_.times) return study.subject.baseline;
  const Variants strict = attribute::simplest_first(study.subject, study.groups.front().variants);
  for (const bool must_be_optimised : {true, false}) {
    for (const plan::Configuration& model : strict) {
      if (&model.compiler() == &variant.compiler() &&
          (!must_be_optimised || model.choices().contains("opt")))
        return model;
    }
  }
  return study.subject.baseline;
}

/// The result is cached until the builds, their sources or their output change.
Json VariantExplanations::explanation_of(const CaseStudy& study, const plan::Configuration& variant,
                                         bool weighs) {
  if (known_.contains(variant.id())) return known_.at(variant.id());
  const plan::Configuration model = model_for(study, variant);
  explain::ExplainRequest request{pair_of(model, variant)};
  request.weighs = weighs;
  request.needs_verdict = true;
  request.finds_lines = !is_large || variant == differing_variants(study).front();
  request.deadline = request_.deadline;
  const fs::path cached = matrix_.scratch() / "explained" /
                          fmt::format("{}{:d}{:d}", matrix_.digest_of_pair(model, variant), weighs,
                                      request.finds_lines);
  if (takes_shortcuts && fs::exists(cached)) return known_[variant.id()] = read_json(cached);
  const explain::Explanation explanation = explain::explain(request, matrix_.scratch());
  check_interrupt();
  compilations_ += explanation.compilations;
  Json part = explained_part(explanation, variant, model, request.program.folder);
  if (!explanation.complete && explanation.verdict != "explained") part["pending"] = true;
  if (explanation.verdict == "explained" && explanation.complete)
    write_file(cached, dump_json(part));
  return known_[variant.id()] = part;
}

Json VariantExplanations::significance_of(const CaseStudy& study,
                                          const plan::Configuration& variant) {
  const Json answer = explanation_of(study, variant, true).at("explanation");
  if (answer.at("verdict") == explain::undefined_behaviour)
    return {{"verdict", "unknown"}, {"reason", "the program has undefined behaviour"}};
  return {{"verdict", answer.at("significance").at("verdict")},
          {"reason", answer.at("significance").value("reason", "")}};
}

void VariantExplanations::explain_results(const CaseStudy& study) {
  for (const plan::Configuration& simplest : differing_variants(study)) {
    Variants alike = differing_variants(study);
    std::erase_if(alike, [&](const plan::Configuration& other) {
      return study.subject.seen.at(other).result != study.subject.seen.at(simplest).result ||
             explained.representatives.contains(other.id());
    });
    explain_all(study, alike);
  }
}

void VariantExplanations::explain_all(const CaseStudy& study, Variants variants) {
  while (!variants.empty()) {
    const auto is_known = [&](const plan::Configuration& one) { return known_.contains(one.id()); };
    if (request_.is_out_of_time()) {
      std::stable_partition(variants.begin(), variants.end(), is_known);
      if (!is_known(variants.front())) return;
    }
    const plan::Configuration simplest = variants.front();
    const Json& part = explained.parts[simplest.id()] = explanation_of(study, simplest, false);
    const plan::Configuration model = model_for(study, simplest);
    std::map<std::string, explain::ShownMechanisms> by_executable;
    const auto shown_in = [&](const plan::Configuration& variant) {
      const auto [entry, is_new] =
          by_executable.try_emplace(study.subject.seen.at(variant).executable);
      if (is_new) entry->second = shown_mechanisms(model, variant, part);
      return entry->second;
    };
    std::erase_if(variants, [&](const plan::Configuration& variant) {
      // Without evidence, as for undefined behaviour, it must at least make the same choices.
      const bool shares = variant == simplest ||
                          attribute::compute_alike(study.subject.seen.at(simplest),
                                                   study.subject.seen.at(variant)) ||
                          explain::shows_same_causes(shown_in(simplest), shown_in(variant))
                              .value_or(attribute::is_part_of(study.subject, simplest, variant));
      if (shares) explained.representatives[variant.id()] = simplest.id();
      return shares;
    });
  }
}

explain::ShownMechanisms VariantExplanations::shown_mechanisms(const plan::Configuration& baseline,
                                                               const plan::Configuration& variant,
                                                               const Json& part) {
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
  experiment::ProgramBuilds builds(program, matrix_.recipe_of(baseline), matrix_.recipe_of(variant),
                                   matrix_.scratch(), request_.jobs);
  return explain::find_shown_mechanisms(builds, blamed);
}

}  // namespace fpmatrix::study
