#include "driver/study/program/program_findings.hpp"

#include "driver/attribute/program/suspect.hpp"
#include "driver/code/diff_json.hpp"
#include "driver/report/explanation/explanation_json.hpp"
#include "driver/study/common_json.hpp"
#include "support/stored_digest.hpp"

namespace fpmatrix::study {
namespace {

/// Returns whether `variant` makes each choice of `simpler` that is linked to a mechanism. Ordered
/// axes are ignored.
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
  const std::string id = StoredDigest().add(dump_json(diff)).hex();
  diffs[id] = diff;
  json["diff"] = id;
  return json;
}

/// Returns the choices of the matrix that stand for the flags of the explanation's causes.
Strings choices_for(const Json& causes, const plan::Configuration& variant) {
  Strings choices;
  for (const plan::Axis& axis : variant.axis_set().axes) {
    // The variant's own value goes first.
    Strings values = axis.value_names();
    values.insert(values.begin(), variant.value(axis));
    const auto is_meant = [&](const std::string& value) {
      if (value == axis.default_value() || axis.undo_only) return false;
      const Strings& spelled = variant.with(axis, value).spelling(axis).compile;
      return std::any_of(causes.begin(), causes.end(), [&](const Json& cause) {
        const Strings flags = cause.at("flags");
        // Each of these has one axis, but other flags than the axis has, such as -fno-honor-nans.
        const std::string mechanism = cause.at("mechanism");
        if (mechanism == "flush-to-zero") return contains(axis.mechanisms, mechanism);
        if (mechanism == "finite-math" && axis.name == mechanism) return true;
        const auto end = value == variant.value(axis) && axis.ordered
                             ? spelled.end()
                             : spelled.begin() + (spelled.empty() ? 0 : 1);
        return std::find_first_of(spelled.begin(), end, flags.begin(), flags.end()) != end;
      });
    };
    if (const auto value = std::find_if(values.begin(), values.end(), is_meant);
        value != values.end())
      choices.push_back(axis.name + "=" + *value);
  }
  return choices;
}

Json pending_part() {
  return {{"mechanisms", Json::array()},
          {"status", "unexplained"},
          {"experiments", Json::array()},
          {"pending", true},
          {"diffs", Json::object()}};
}

/// Returns a finding's minimal variants: those that do not contain another of its variants.
/// `variants` must be sorted simplest first.
Json causes_json(const CaseStudy& study, const Variants& variants) {
  Variants minimal;
  Json causes = Json::array();
  for (const plan::Configuration& variant : variants) {
    const auto covers = [&](const plan::Configuration& part) {
      return attribute::is_part_of(study.subject, part, variant);
    };
    if (std::any_of(minimal.begin(), minimal.end(), covers)) continue;
    minimal.push_back(variant);
    Strings choices;
    for (const auto& [axis, value] : variant.choices())
      choices.push_back(fmt::format("{}={}", axis, value));
    causes.push_back({{"variant", variant.id()}, {"choices", choices}});
  }
  return causes;
}

/// Returns the finding's one cause if `explain` has found its minimal flags, and otherwise its
/// minimal variants.
Json minimal_causes(const CaseStudy& study, const Variants& variants, const Json& part) {
  const Json causes = part.value("explanation", Json::object()).value("causes", Json::array());
  Strings flags;
  for (const Json& cause : causes) {
    for (const std::string& flag : cause.at("flags").get<Strings>()) {
      if (!contains(flags, flag)) flags.push_back(flag);
    }
  }
  const Strings choices = choices_for(causes, variants.front());
  if (flags.empty() || choices.empty()) return causes_json(study, variants);
  return Json::array(
      {{{"variant", variants.front().id()}, {"choices", choices}, {"flags", flags}}});
}

/// Groups the variants of one result by the mechanisms and status of their explanations. Each group
/// comes with the explanation of its simplest variant.
std::vector<std::pair<Json, Variants>> by_explanation(const CaseStudy& study, const Group& group,
                                                      const Explained& explained) {
  const Json pending = pending_part();
  std::vector<std::pair<Json, Variants>> sets;
  for (const plan::Configuration& variant :
       attribute::simplest_first(study.subject, group.variants)) {
    const auto found = explained.representatives.find(variant.id());
    const Json& part =
        found == explained.representatives.end() ? pending : explained.parts.at(found->second);
    auto set = std::find_if(sets.begin(), sets.end(), [&](const auto& earlier) {
      const Json& other = earlier.first;
      return other["mechanisms"] == part["mechanisms"] && other["status"] == part["status"] &&
             other.contains("pending") == part.contains("pending");
    });
    if (set == sets.end()) set = sets.emplace(set, part, Variants());
    set->second.push_back(variant);
  }
  return sets;
}

}  // namespace

Json explained_part(const explain::Explanation& explanation, const plan::Configuration& variant,
                    const plan::Configuration& baseline, const fs::path& folder) {
  std::set<std::string> mechanisms;
  bool all_confirmed = true;
  Json experiments = Json::array();
  Json diffs = Json::object();
  for (const explain::Cause& cause : explanation.causes) {
    if (cause.mechanism != explain::unexplained) mechanisms.insert(cause.mechanism);
    all_confirmed = all_confirmed && cause.confirmed;
    experiments.push_back(experiment_json(diffs, {variant.id(), baseline.id()}, cause, folder));
    const Json own{{"flags", cause.flags}, {"mechanism", cause.mechanism}};
    experiments.back()["choices"] = choices_for(Json::array({own}), variant);
  }
  const attribute::ProofStatus status =
      attribute::status_of({.is_named = !mechanisms.empty(),
                            .has_evidence = all_confirmed,
                            .is_reversed = explanation.verdict != explain::unexplained});
  return {{"mechanisms", mechanisms},
          {"status", attribute::name_of(status)},
          {"experiments", experiments},
          {"explanation", explain::explanation_json(explanation)},
          {"diffs", diffs}};
}

Explained saved_explanations(const Json& work, const CaseStudy& study) {
  Explained explained{records_in(work.at("explained")),
                      records_in(work.value("representatives", Json::array()))};
  if (work.contains("representatives")) return explained;
  // The first release saved no representatives. There, the simplest explained variant represented
  // every variant that makes its choices.
  for (const Group& group : study.groups) {
    const Variants variants = attribute::simplest_first(study.subject, group.variants);
    for (const plan::Configuration& variant : variants) {
      const auto simpler =
          std::find_if(variants.begin(), variants.end(), [&](const plan::Configuration& other) {
            return explained.parts.contains(other.id()) &&
                   !explained.representatives.contains(variant.id()) &&
                   makes_choices_of(variant, other);
          });
      if (simpler != variants.end()) explained.representatives[variant.id()] = simpler->id();
    }
  }
  return explained;
}

void add_program_findings(Json& document, const std::string& program, const CaseStudy& study,
                          const Explained& explained,
                          const std::function<std::string(const plan::Configuration&)>& reproduce) {
  for (std::size_t k = 1; k < study.groups.size(); ++k) {
    for (auto& [part, variants] : by_explanation(study, study.groups[k], explained)) {
      document["diffs"].update(part["diffs"]);
      part.erase("diffs");
      Json finding = {{"kernel", program},
                      {"precision", program_precision},
                      {"result", study.groups[k].result},
                      {"baseline", study.subject.baseline.id()},
                      {"reproduce", reproduce(variants.front())},
                      {"variants", ids_of(variants)}};
      finding.update(part);
      finding["causes"] = minimal_causes(study, variants, part);
      finding["reversal"] = nullptr;
      document["findings"].push_back(std::move(finding));
    }
  }
}

}  // namespace fpmatrix::study
