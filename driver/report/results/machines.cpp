#include "driver/report/results/machines.hpp"

#include <map>
#include <set>

#include "support/error.hpp"
#include "support/text.hpp"

namespace fpmatrix::results {
namespace {

const Json* entry_like(const Json& list, const Json& model, const Strings& keys) {
  const auto found = std::find_if(list.begin(), list.end(), [&](const Json& entry) {
    return std::all_of(keys.begin(), keys.end(),
                       [&](const std::string& key) { return entry.at(key) == model.at(key); });
  });
  return found == list.end() ? nullptr : &*found;
}

const Json* same_case(const Json& document, const Json& instance) {
  return entry_like(document.at("cases"), instance, {"kernel", "precision"});
}

/// Returns whether both have the key, with different values. Older results may lack the key.
bool are_known_to_differ(const Json& one, const Json& other, const char* key) {
  return one.contains(key) && other.contains(key) && one[key] != other[key];
}

std::string why_not_comparable(const Json& one, const Json& other) {
  for (const char* key : {"input", "size", "seed", "distribution", "arguments", "options"}) {
    const Json ours = one.at("study").value(key, Json());
    const Json theirs = other.at("study").value(key, Json());
    const auto shown = [](const Json& json) { return json.is_null() ? "none" : dump_json(json); };
    if (ours == theirs) continue;
    return fmt::format("they differ in {}: {} and {}", key, shown(ours), shown(theirs));
  }
  for (const Json& kernel : one.at("kernels")) {
    const Json* twin = entry_like(other.at("kernels"), kernel, {"name"});
    if (twin != nullptr && (twin->at("source") != kernel.at("source") ||
                            are_known_to_differ(kernel, *twin, "digest"))) {
      return "they have other sources for " + kernel["name"].get<std::string>();
    }
  }
  int shared = 0;
  for (const Json& instance : one.at("cases")) {
    const Json* twin = same_case(other, instance);
    if (twin == nullptr) continue;
    ++shared;
    if (instance["precision"] == "program" &&
        !(instance.contains("input_digest") && twin->contains("input_digest"))) {
      return "one does not record the program's output; run its study again";
    }
    if (are_known_to_differ(instance, *twin, "input_digest")) {
      return "they have other inputs for " + instance["kernel"].get<std::string>();
    }
  }
  return shared > 0 ? "" : "they have no kernel or program, in one precision, in common";
}

/// Returns each variant's outcome in a case: its result, or the status of its failure.
std::map<std::string, Json> outcomes_of(const Json& document, const Json* instance) {
  std::map<std::string, Json> outcomes;
  if (instance == nullptr) return outcomes;
  for (const Json& result : instance->at("results")) {
    Json outcome = {{"result", result.value("output_digest", result.at("id"))},
                    {"is_baseline", result.at("is_baseline")},
                    {"mechanisms", Json::array()}};
    if (result.contains("accuracy")) outcome["max_ulp"] = result["accuracy"].at("max_ulp");
    if (result.contains("output_start")) outcome["line"] = result["output_start"];
    for (const Json& variant : result.at("variants")) outcomes[variant] = outcome;
  }
  for (const Json& finding : document.at("findings")) {
    if (finding.at("status") != "confirmed" || finding.at("kernel") != instance->at("kernel") ||
        finding.at("precision") != instance->at("precision")) {
      continue;
    }
    for (const Json& variant : finding.at("variants")) {
      outcomes.at(variant)["mechanisms"] = finding.at("mechanisms");
    }
  }
  for (const Json& failure : instance->at("failures")) {
    outcomes.try_emplace(failure.at("variant"), Json{{"status", failure.at("status")}});
  }
  return outcomes;
}

/// Reduces each side's recorded output to the first line on which the sides differ. If no recorded
/// line differs, removes the output.
void keep_first_unlike_line(Json& sides) {
  std::vector<std::pair<Json*, Json>> outputs;
  std::size_t shortest = SIZE_MAX;
  for (Json& side : sides) {
    if (!side.contains("line")) continue;
    shortest = std::min(shortest, outputs.emplace_back(&side, side["line"]).second.size());
    side.erase("line");
  }
  for (std::size_t k = 0; outputs.size() > 1 && k < shortest; ++k) {
    const auto is_like_first = [&](auto& own) { return own.second[k] == outputs[0].second[k]; };
    if (std::all_of(outputs.begin(), outputs.end(), is_like_first)) continue;
    for (auto& [side, lines] : outputs) (*side)["line"] = lines[k];
    return;
  }
}

struct MachineTally {
  std::set<std::string> compared;
  std::set<std::string> differing;
  Json differences = Json::array();

  void add_case(const std::vector<NamedStudy>& studies, const Json& instance) {
    std::vector<std::map<std::string, Json>> outcomes;
    std::set<std::string> variants;
    for (const auto& [name, document] : studies) {
      outcomes.push_back(outcomes_of(document, same_case(document, instance)));
      for (const auto& [variant, outcome] : outcomes.back()) variants.insert(variant);
    }
    std::map<Json, Strings> by_sides;
    for (const std::string& variant : variants) {
      Json sides = Json::array();
      std::multiset<std::string> seen;
      for (const auto& own : outcomes) {
        const Json& side = sides.emplace_back(own.contains(variant) ? own.at(variant) : Json());
        if (!side.is_null()) seen.insert(side.value("result", side.value("status", "")));
      }
      if (seen.size() > 1) compared.insert(variant);
      if (*seen.begin() == *seen.rbegin()) continue;
      differing.insert(variant);
      keep_first_unlike_line(sides);
      by_sides[sides].push_back(variant);
    }
    for (const auto& [sides, ids] : by_sides) {
      differences.push_back({{"kernel", instance["kernel"]},
                             {"precision", instance["precision"]},
                             {"variants", ids},
                             {"sides", sides}});
    }
  }
};

/// Returns the hardware, software and compilers that differ between the machines. No experiment
/// shows which of them affect the results.
Json unlike_parts(const std::vector<NamedStudy>& studies) {
  Json parts = Json::object();
  for (std::size_t k = 0; k < studies.size(); ++k) {
    const auto note = [&](const std::string& part, const std::string& value) {
      if (!parts.contains(part)) parts[part] = Strings(studies.size(), "none");
      parts[part][k] = value;
    };
    const Json& machine = studies[k].document.at("machine");
    note("CPU", machine.at("cpu"));
    if (const Json& gpu = machine.at("gpu"); !gpu.is_null()) {
      note("GPU", gpu.at("name"));
      note("CUDA driver", gpu.at("driver"));
    }
    note("System", machine.at("system"));
    note("C library", machine.at("libc"));
    if (machine.contains("launcher")) note("Launcher", shell_join(machine["launcher"]));
    for (const Json& compiler : studies[k].document.at("compilers")) {
      note(compiler.at("id"), compiler.at("banner"));
    }
  }
  Json unlike = Json::object();
  for (const auto& part : parts.items()) {
    const Json& values = part.value();
    if (std::count(values.begin(), values.end(), values[0]) < std::ssize(values)) {
      unlike[part.key()] = values;
    }
  }
  return unlike;
}

}  // namespace

void require_comparable(const NamedStudy& one, const NamedStudy& other) {
  const std::string reason = why_not_comparable(one.document, other.document);
  if (!reason.empty())
    throw Error("{} and {} are not comparable: {}", one.name, other.name, reason);
}

Json compare_machines(const std::vector<NamedStudy>& studies) {
  Json list = Json::array();
  MachineTally tally;
  std::set<Json> done;
  for (const auto& [name, document] : studies) {
    list.push_back({{"name", name},
                    {"folder", fmt::format("machine-{}", list.size() + 1)},
                    {"created", document.at("created")},
                    {"machine", document.at("machine")}});
    for (const Json& instance : document.at("cases")) {
      if (done.insert(Json::array({instance.at("kernel"), instance.at("precision")})).second) {
        tally.add_case(studies, instance);
      }
    }
  }
  return {{"list", list},
          {"unlike", unlike_parts(studies)},
          {"variants_compared", tally.compared.size()},
          {"variants_that_differ", tally.differing.size()},
          {"differences", tally.differences}};
}

}  // namespace fpmatrix::results
