#include "driver/report/results/summary.hpp"

#include <map>
#include <set>

#include "driver/plan/catalog.hpp"
#include "driver/report/results/recommendation.hpp"

namespace fpmatrix::results {
namespace {

using CountByName = std::map<std::string, int>;

/// Returns the matrix's variants in the order of the plan, without the follow-ups.
std::vector<const Json*> planned_variants(const Json& document) {
  std::vector<const Json*> planned;
  for (const Json& variant : document["variants"]) {
    if (variant["role"] == "matrix") planned.push_back(&variant);
  }
  return planned;
}

Json count_variants(const Json& document) {
  std::map<std::string, CountByName> counts;
  for (const Json* variant : planned_variants(document)) {
    ++counts[variant->at("backend")][variant->at("status")];
  }
  return counts;
}

Json count_findings(const Json& document) {
  CountByName counts = {{"confirmed", 0}, {"suspected", 0}, {"unexplained", 0}};
  for (const Json& finding : document["findings"]) ++counts[finding["status"]];
  return counts;
}

/// Returns the mechanisms, sorted by how many results of individual variants they change, most
/// first. Each lists the choices that most often cause that mechanism alone.
Json rank_mechanisms(const Json& document) {
  struct Reach {
    int findings = 0;
    std::size_t results = 0;
    std::set<std::string> kernels;
    std::map<std::pair<bool, Strings>, int> causes;
  };
  std::map<std::string, Reach> reach;
  for (const Json& finding : document["findings"]) {
    for (const Json& mechanism : finding["mechanisms"]) {
      Reach& entry = reach[mechanism];
      ++entry.findings;
      entry.results += finding["variants"].size();
      entry.kernels.insert(finding["kernel"].get<std::string>());
      const bool is_plain =
          finding["mechanisms"].size() == 1 && finding["baseline"] == document["variants"][0]["id"];
      if (finding["causes"].empty()) continue;
      Strings choices = finding["causes"][0]["choices"];
      // In a program, each mechanism has choices of its own.
      for (const Json& experiment : finding["experiments"]) {
        if (contains(experiment["mechanisms"], mechanism) &&
            !experiment.value("choices", Json::array()).empty())
          choices = experiment["choices"];
      }
      entry.causes[{is_plain, choices}] += finding["variants"].size();
    }
  }
  std::vector<Json> list;
  for (const auto& [mechanism, entry] : reach) {
    std::vector<std::pair<std::pair<bool, Strings>, int>> causes(entry.causes.begin(),
                                                                 entry.causes.end());
    std::stable_sort(causes.begin(), causes.end(), [](const auto& a, const auto& b) {
      return std::tuple(a.first.first, a.second, b.first.second.size()) >
             std::tuple(b.first.first, b.second, a.first.second.size());
    });
    Json commonest = Json::array();
    for (const auto& [cause, count] : causes) {
      if (commonest.size() < 3 && cause.first == causes[0].first.first)
        commonest.push_back(cause.second);
    }
    list.push_back({{"mechanism", mechanism},
                    {"findings", entry.findings},
                    {"kernels", entry.kernels},
                    {"choices", commonest}});
  }
  std::stable_sort(list.begin(), list.end(), [&](const Json& a, const Json& b) {
    return reach.at(a["mechanism"]).results > reach.at(b["mechanism"]).results;
  });
  return list;
}

/// Returns the variant that is most often the most accurate, over the cases whose results differ.
Json closest_to_exact(const Json& document) {
  CountByName wins;
  int contested = 0;
  for (const Json& instance : document["cases"]) {
    if (instance["results"].size() < 2 || !instance.contains("closest")) continue;
    ++contested;
    for (const Json& result : instance["results"]) {
      if (result["id"] != instance["closest"]) continue;
      for (const Json& variant : result["variants"]) ++wins[variant];
    }
  }
  if (contested == 0) return nullptr;
  const auto planned = planned_variants(document);
  const Json* best = *std::max_element(planned.begin(), planned.end(), [&](auto* a, auto* b) {
    return wins[a->at("id")] < wins[b->at("id")];
  });
  return {{"variant", best->at("id")},
          {"cases", wins[best->at("id")]},
          {"baseline_cases", wins[planned.front()->at("id")]},
          {"of", contested}};
}

/// Returns whether the variant only sets flags, and leaves the kernels' sums and maths calls alone.
bool is_flags_alone(const Json& variant) {
  const auto& axes = plan::catalog().axes_of(variant["compiler"]).axes;
  return std::all_of(axes.begin(), axes.end(), [&](const plan::Axis& axis) {
    return axis.needs.empty() || variant["axes"][axis.name] == axis.default_value();
  });
}

Json cpu_against_gpu(const Json& document) {
  const auto planned = planned_variants(document);
  if (planned.front()->value("on_gpu", false)) return nullptr;  // A CUDA program has no CPU side.
  const Json& host = planned.front()->at("id");
  std::map<std::string, std::pair<int, int>> agreed_of_compared;
  for (const Json& instance : document["cases"]) {
    if (instance["baseline"] != host) continue;
    for (const Json& result : instance["results"]) {
      for (const Json& variant : result["variants"]) {
        agreed_of_compared[variant].first += result["is_baseline"].get<bool>() ? 1 : 0;
        ++agreed_of_compared[variant].second;
      }
    }
  }
  Json devices = Json::array();
  Json best;
  for (const Json* variant : planned) {
    const auto [agreed, compared] = agreed_of_compared[variant->at("id")];
    if (!variant->value("on_gpu", false) || compared == 0) continue;
    devices.push_back({{"variant", variant->at("id")}, {"agree", agreed}, {"of", compared}});
    if (is_flags_alone(*variant) && (best.is_null() || best["agree"] < agreed))
      best = devices.back();
  }
  if (best.is_null()) return nullptr;
  Json obstacles = Json::array();
  for (const Json& finding : document["findings"]) {
    if (finding["baseline"] != host || !contains(finding["variants"], best["variant"])) continue;
    obstacles.push_back({{"kernel", finding["kernel"]},
                         {"precision", finding["precision"]},
                         {"mechanisms", finding["mechanisms"]}});
  }
  return {{"host", host}, {"best", best}, {"obstacles", obstacles}, {"devices", devices}};
}

}  // namespace

Json summarise(const Json& document) {
  int compared = 0;
  int differing = 0;
  std::size_t distinct = 0;
  Json most;
  for (const Json& instance : document["cases"]) {
    const std::size_t results = instance["results"].size();
    compared += results > 0 ? 1 : 0;
    differing += results > 1 ? 1 : 0;
    distinct += results;
    if (most.is_null() || most["results"] < results) {
      most = {{"kernel", instance["kernel"]},
              {"precision", instance["precision"]},
              {"results", results}};
    }
  }
  Json summary{{"variants", count_variants(document)},
               {"cases", compared},
               {"cases_that_differ", differing},
               {"distinct_results", distinct},
               {"most_results", most},
               {"findings", count_findings(document)},
               {"mechanisms", rank_mechanisms(document)},
               {"closest", closest_to_exact(document)},
               {"cpu_gpu", cpu_against_gpu(document)}};
  if (document["study"]["input"] == "program") summary.update(recommendation(document));
  return summary;
}

}  // namespace fpmatrix::results
