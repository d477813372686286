#include "driver/numerics/verdict/verdict_json.hpp"

#include <fmt/format.h>

namespace fpmatrix::verdict {
namespace {

Json error_json(const OutputError& output) {
  return {{"output", output.output},
          {"value", exact_text(output.value)},
          {"exact", exact_text(output.exact)},
          {"error", output.error},
          {"worst_case_bound", output.worst_case_bound},
          {"probabilistic_bound", output.probabilistic_bound}};
}

}  // namespace

std::string exact_text(double value) {
  return fmt::format("{:a}", value);
}

Json to_json(const Verdict& verdict) {
  Json json = {{"verdict", name_of(verdict.kind)}};
  if (verdict.kind == VerdictKind::lower_precision) {
    json["significand_bits"] = verdict.significand_bits;
    json["bits_estimated"] = verdict.bits_estimated;
  }
  json["hypotheses"] = Json::array();
  json["explanations"] = Json::array();
  for (const Hypothesis& hypothesis : verdict.hypotheses) {
    json["hypotheses"].push_back(hypothesis.id);
    json["explanations"].push_back({{"id", hypothesis.id},
                                    {"description", hypothesis.description},
                                    {"bit_for_bit", hypothesis.bit_for_bit},
                                    {"outputs_matched", hypothesis.outputs_matched}});
  }
  json["notes"] = verdict.notes;
  json["outputs"] = verdict.outputs;
  json["correctly_rounded"] = verdict.correctly_rounded;
  json["beyond_worst_case"] = verdict.beyond_worst_case;
  json["beyond_probabilistic"] = verdict.beyond_probabilistic;
  json["normwise_error"] = verdict.normwise_error;
  json["median_condition"] = verdict.median_condition;
  json["max_condition"] = verdict.max_condition;
  json["worst"] = error_json(verdict.worst);
  json["profile"] = Json::array();
  for (const OutputError& output : verdict.profile) json["profile"].push_back(error_json(output));
  return json;
}

}  // namespace fpmatrix::verdict
