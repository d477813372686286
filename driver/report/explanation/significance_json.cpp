#include "driver/report/explanation/significance_json.hpp"

#include "driver/report/explanation/explanation_json.hpp"
#include "driver/report/explanation/significance_text.hpp"
#include "driver/subject/program/fields.hpp"

namespace fpmatrix::explain {
namespace {

Json weighed_json(const WeighedOutput& weighed) {
  Json json = difference_json(weighed.output);
  json["verdict"] = noise::verdict_name(weighed.verdict);
  const double value = program::double_of(weighed.output.reference);
  // A long double may be too large for JSON.
  if (!weighed.is_number || !std::isfinite(value + weighed.difference + weighed.tolerance.amount))
    return json;
  json["value"] = value;
  json["difference"] = weighed.difference;
  json["spread"] = weighed.spread;
  json["digits"] = weighed.trusted_digits;
  json["tolerance"] = {
      {weighed.tolerance.is_relative ? "relative" : "absolute", weighed.tolerance.amount}};
  return json;
}

Json point_json(const TracePoint& point) {
  Json json{{"file", point.file}, {"line", point.line}, {"text", point.text}};
  if (point.execution > 0)
    json.update({{"execution", point.execution}, {"a", point.a}, {"b", point.b}});
  return json;
}

}  // namespace

Json significance_json(const Significance& significance) {
  Json json{{"verdict", noise::verdict_name(significance.verdict)},
            {"reason", significance.reason},
            {"samples", significance.samples}};
  if (significance.hidden > 0) json["hidden"] = significance.hidden;
  if (!significance.findings.empty()) json["findings"] = significance.findings;
  if (significance.worst) {
    json["rule"] = rule_sentence(significance);
    json["compared"] = significance.compared;
    json["worst"] = weighed_json(*significance.worst);
    for (const WeighedOutput& output : significance.outputs)
      json["outputs"].push_back(weighed_json(output));
  }
  if (const auto& nearer = significance.nearer) {
    json["nearer"] = {{"a", nearer->a},
                      {"b", nearer->b},
                      {"undecided", nearer->undecided},
                      {"summary", nearer_sentence(*nearer)}};
  }
  return json;
}

Json trace_json(const Divergence& trace) {
  Json json{{"exact", trace.is_exact}, {"operations", trace.operations}};
  if (trace.first_value) json["first_value"] = point_json(*trace.first_value);
  if (trace.first_decision) json["first_decision"] = point_json(*trace.first_decision);
  if (trace.growth) (json["growth"] = point_json(*trace.growth))["factor"] = trace.growth_factor;
  if (!trace.pattern.empty()) json.update({{"pattern", trace.pattern}, {"summary", trace.summary}});
  if (!trace.left_out.empty()) json["left_out"] = trace.left_out;
  return json;
}

}  // namespace fpmatrix::explain
