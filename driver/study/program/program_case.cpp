#include "driver/study/program/program_case.hpp"

#include "driver/report/results/document.hpp"
#include "driver/study/common_json.hpp"

namespace fpmatrix::study {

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

Json program_case_json(const Json& about, const CaseStudy& study, const Records& outcomes,
                       const Records& outputs, const backend::FlagProber& prober) {
  Json instance{{"kernel", about["name"]},
                {"precision", program_precision},
                {"about", "What the program prints and writes, and how it ends"},
                {"input_digest", about["input_digest"]},
                {"baseline", study.subject.baseline.id()},
                {"results", Json::array()},
                {"failures", Json::array()}};
  for (const plan::Configuration& variant : study.variants) {
    const Json& outcome = outcomes.at(variant.id());
    if (!results::has_failed(outcome)) continue;
    instance["failures"].push_back(
        {{"variant", variant.id()}, {"status", outcome["status"]}, {"reason", outcome["reason"]}});
  }
  for (const Group& group : study.groups) {
    Json result = {{"id", group.result},
                   {"is_baseline", instance["results"].empty()},
                   {"variants", ids_of(group.variants)}};
    result.update(outputs.at(group.result));
    instance["results"].push_back(result);
  }
  instance["effects"] = effects_json(study, prober);
  return instance;
}

}  // namespace fpmatrix::study
