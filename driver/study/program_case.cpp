#include "driver/study/program_case.hpp"

#include "driver/results/document.hpp"
#include "driver/study/case_json.hpp"

namespace fpmatrix::study {

std::vector<Group> grouped_by_result(const Variants& plan, const Records& outcomes) {
  std::vector<Group> all;
  for (const plan::Configuration& variant : plan) {
    const std::string result = outcomes.at(variant.id()).value("result", "");
    if (result.empty()) continue;
    const auto group = std::find_if(all.begin(), all.end(),
                                    [&](const Group& other) { return other.result == result; });
    (group == all.end() ? all.emplace_back(Group{result}) : *group).variants.push_back(variant);
  }
  return all;
}

Json program_case_json(const Json& about, const Variants& plan, const Records& outcomes,
                       const Records& outputs, const backend::FlagProber& prober) {
  Json instance{{"kernel", about["name"]},
                {"precision", program_precision},
                {"about", "What the program prints and writes, and how it ends"},
                {"input_digest", about["input_digest"]},
                {"baseline", plan.front().id()},
                {"results", Json::array()},
                {"failures", Json::array()}};
  attribute::Subject subject{plan.front()};
  for (const plan::Configuration& variant : plan) {
    const Json& outcome = outcomes.at(variant.id());
    subject.seen[variant].result = outcome.value("result", "");
    if (!results::has_failed(outcome)) continue;
    instance["failures"].push_back(
        {{"variant", variant.id()}, {"status", outcome["status"]}, {"reason", outcome["reason"]}});
  }
  for (const Group& group : grouped_by_result(plan, outcomes)) {
    Json result = {{"id", group.result},
                   {"is_baseline", instance["results"].empty()},
                   {"variants", ids_of(group.variants)}};
    result.update(outputs.at(group.result));
    instance["results"].push_back(result);
  }
  instance["effects"] = effects_json(subject, plan, [&](auto& at) { return prober.refusal(at); });
  return instance;
}

}  // namespace fpmatrix::study
