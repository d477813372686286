#include "driver/study/kernel/result_json.hpp"

#include <fmt/format.h>

#include <cmath>

namespace fpmatrix::study {
namespace {

Json classes_json(const host_ref::ClassCounts& counts) {
  return {{"nan", counts.nan}, {"infinity", counts.infinity}, {"signed_zero", counts.signed_zero}};
}

Json ulp_json(long double value, const host_ref::ExactElement& exact) {
  const double ulps = host_ref::ulp_error(value, exact);
  return std::isnan(ulps) ? Json() : Json(rounded_measure(ulps));
}

}  // namespace

double rounded_measure(double value) {
  return std::strtod(fmt::format("{:.4g}", value).c_str(), nullptr);
}

ErrorMeter::ErrorMeter(const kernel::Case& instance, std::vector<long double> baseline)
    : instance_(instance),
      format_(instance.precision->data),
      inputs_(read_file(instance.input_file)),
      exact_(instance.exact()),
      baseline_(std::move(baseline)) {}

Json ErrorMeter::number_json(long double value) const {
  if (std::isnan(value)) value = std::abs(value);
  const bool is_extended = format_.bytes > 8;
  const auto narrow = static_cast<double>(value);
  return {{"bits", format_.bits(value)},
          {"hex", is_extended ? fmt::format("{:a}", value) : fmt::format("{:a}", narrow)},
          {"decimal", is_extended          ? fmt::format("{:.21g}", value)
                      : format_.bytes == 8 ? fmt::format("{}", narrow)
                                           : fmt::format("{}", static_cast<float>(value))}};
}

Json ErrorMeter::input_json(long offset) const {
  Json json = number_json(format_.decode(&inputs_[offset * format_.bytes]));
  for (const kernel::InputArray& input : instance_.shape.inputs) {
    if (offset >= 0 && offset < input.count)
      json["name"] = fmt::format("{}[{}]", input.name, offset);
    offset -= input.count;
  }
  return json;
}

Json ErrorMeter::element_json(std::size_t index, host_ref::Elements values) const {
  const Strings& names = instance_.shape.output_names;
  const std::size_t item = index / names.size();
  const host_ref::ItemReads reads = instance_.reads(item);
  Json inputs = Json::array();
  for (int k = 0; k < std::min<int>(reads.count, reads.first.size()); ++k) {
    inputs.push_back(input_json(reads.first[k]));
  }
  const bool is_decision = instance_.shape.decisions[index % names.size()];
  return {{"item", item},
          {"output", names[index % names.size()]},
          {"is_decision", is_decision},
          {"inputs", inputs},
          {"input_count", reads.count},
          {"exact", number_json(exact_[index].rounded)},
          {"value", number_json(values[index])},
          {"baseline", number_json(baseline_[index])},
          {"ulp", is_decision ? Json() : ulp_json(values[index], exact_[index])},
          {"baseline_ulp", is_decision ? Json() : ulp_json(baseline_[index], exact_[index])}};
}

host_ref::Accuracy ErrorMeter::accuracy(host_ref::Elements values) const {
  return host_ref::measure_accuracy(format_, values, exact_, instance_.shape.decisions);
}

Json ErrorMeter::accuracy_json(const host_ref::Accuracy& accuracy,
                               host_ref::Elements values) const {
  return {{"max_ulp", rounded_measure(accuracy.max_ulp)},
          {"mean_ulp", rounded_measure(accuracy.mean_ulp)},
          {"max_relative", rounded_measure(accuracy.max_relative)},
          {"min_digits", rounded_measure(accuracy.min_digits)},
          {"mean_digits", rounded_measure(accuracy.mean_digits)},
          {"histogram", accuracy.histogram},
          {"classes", classes_json(accuracy.classes)},
          {"wrong_decisions", accuracy.wrong_decisions},
          {"worst", element_json(accuracy.worst, values)}};
}

Json ErrorMeter::difference_json(host_ref::Elements values) const {
  const host_ref::Difference difference =
      host_ref::measure_difference(format_, values, baseline_, instance_.shape.decisions);
  return {
      {"differing", difference.differing},
      {"share", rounded_measure(static_cast<double>(difference.differing) / std::ssize(values))},
      {"max_ulp", rounded_measure(difference.max_ulp)},
      {"classes", classes_json(difference.classes)},
      {"flipped_decisions", difference.flipped_decisions},
      {"worst", element_json(difference.worst, values)}};
}

}  // namespace fpmatrix::study
