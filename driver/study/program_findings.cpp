#include "driver/study/program_findings.hpp"

#include "driver/code/diff_json.hpp"
#include "driver/explain/explanation_json.hpp"
#include "driver/explain/suspect.hpp"
#include "driver/study/case_json.hpp"
#include "support/digest.hpp"

namespace fpmatrix::study {
namespace {

/// Whether `variant` makes each choice of `simpler` that points to a mechanism.
bool makes_choices_of(const plan::Configuration& variant, const plan::Configuration& simpler) {
  const auto& axes = simpler.axis_set().axes;
  return std::all_of(axes.begin(), axes.end(), [&](const plan::Axis& axis) {
    return axis.mechanisms.empty() || axis.ordered || simpler.is_default(axis) ||
           variant.value(axis) == simpler.value(axis);
  });
}

Json experiment_json(Json& diffs, const Strings& sides, const explain::Cause& cause,
                     const fs::path& folder) {
  const bool named = cause.mechanism != explain::unexplained;
  Json json{{"choice", shell_join(cause.flags)},
            {"with", sides[0]},
            {"without", sides[1]},
            {"mechanisms", named ? Strings{cause.mechanism} : Strings()},
            {"evidence", named ? Strings{cause.evidence} : Strings()},
            {"lines", Json::array()},
            {"diff", nullptr}};
  for (const explain::BlamedLine& line : cause.lines) {
    json["lines"].push_back({{"file", line.file}, {"line", line.line}});
  }
  if (!cause.instructions.changed()) return json;
  const char* view = code::view_name(cause.view);
  const Json diff{{"a_view", view},
                  {"b_view", view},
                  {"hunks", code::diff_to_json(cause.instructions, [&](const code::SourceLine& at) {
                     return std::string(trim(
                         explain::blamed_line({folder / at.file, at.line}, false, folder).text));
                   })}};
  const std::string id = Digest().add(dump_json(diff)).hex();
  diffs[id] = diff;
  json["diff"] = id;
  return json;
}

}  // namespace

std::vector<Variants> by_likely_cause(Variants variants, const plan::Configuration& baseline) {
  const auto complexity = [&](const plan::Configuration& variant) {
    const auto& axes = variant.axis_set().axes;
    return std::pair(&variant.compiler() != &baseline.compiler(),
                     std::count_if(axes.begin(), axes.end(), [&](const plan::Axis& axis) {
                       return !variant.is_default(axis);
                     }));
  };
  std::stable_sort(variants.begin(), variants.end(),
                   [&](auto& one, auto& other) { return complexity(one) < complexity(other); });
  std::vector<Variants> sets;
  for (const plan::Configuration& variant : variants) {
    const auto set = std::find_if(sets.begin(), sets.end(), [&](const Variants& earlier) {
      return makes_choices_of(variant, earlier.front());
    });
    (set == sets.end() ? sets.emplace_back() : *set).push_back(variant);
  }
  return sets;
}

Json explained_part(const explain::Explanation& explanation, const plan::Configuration& variant,
                    const plan::Configuration& baseline, const fs::path& folder) {
  std::set<std::string> mechanisms;
  bool confirmed = explanation.verdict != explain::unexplained;
  Json experiments = Json::array();
  Json diffs = Json::object();
  for (const explain::Cause& cause : explanation.causes) {
    if (cause.mechanism != explain::unexplained) mechanisms.insert(cause.mechanism);
    confirmed = confirmed && cause.confirmed;
    experiments.push_back(experiment_json(diffs, {variant.id(), baseline.id()}, cause, folder));
  }
  const char* status = confirmed ? "confirmed" : "suspected";
  return {{"mechanisms", mechanisms},
          {"status", mechanisms.empty() ? "unexplained" : status},
          {"experiments", experiments},
          {"explanation", explain::explanation_json(explanation)},
          {"diffs", diffs}};
}

Json pending_part() {
  return {{"mechanisms", Json::array()},
          {"status", "unexplained"},
          {"experiments", Json::array()},
          {"pending", true},
          {"diffs", Json::object()}};
}

void add_program_finding(Json& document, Json finding, const Variants& variants, Json part) {
  const Json diffs = std::move(part["diffs"]);
  part.erase("diffs");
  finding["variants"] = ids_of(variants);
  finding.update(part);
  Strings choices;
  for (const auto& [axis, value] : variants.front().choices()) {
    choices.push_back(fmt::format("{}={}", axis, value));
  }
  const Json cause{{"variant", variants.front().id()}, {"choices", choices}};
  for (Json& earlier : document["findings"]) {
    const auto same = [&](const char* key) { return earlier[key] == finding[key]; };
    if (!same("result") || !same("mechanisms") || !same("status") ||
        earlier.contains("pending") != finding.contains("pending")) {
      continue;
    }
    earlier["variants"].insert(earlier["variants"].end(), finding["variants"].begin(),
                               finding["variants"].end());
    earlier["causes"].push_back(cause);
    return;
  }
  finding["causes"] = Json::array({cause});
  finding["reversal"] = nullptr;
  document["diffs"].update(diffs);
  document["findings"].push_back(std::move(finding));
}

}  // namespace fpmatrix::study
