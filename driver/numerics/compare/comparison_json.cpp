#include "driver/numerics/compare/comparison.hpp"
#include "driver/numerics/verdict/verdict_json.hpp"

namespace fpmatrix::compare {
namespace {

Json file_json(const arrays::Array& array) {
  constexpr std::array encodings = {"npy", "text", "raw"};
  Json json = {{"file", array.name}, {"encoding", encodings[static_cast<int>(array.encoding)]}};
  if (array.looks_rounded && array.view.digits.is_lossy())
    json["digits"] = array.view.digits.significant;
  json["reading"] = array.notes;
  return json;
}

Json difference_json(const ArrayComparison& comparison) {
  const verdict::ArrayDifference& difference = comparison.difference;
  const auto* bits = difference.bits_histogram.data();
  Json json = {
      {"numbers", difference.numbers},
      {"differing", difference.differing},
      {"second_larger", difference.second_larger},
      {"classes",
       {{"nan", difference.classes.nan},
        {"infinity", difference.classes.infinity},
        {"signed_zero", difference.classes.signed_zero}}},
      {"max_absolute", difference.max_absolute},
      {"max_relative", difference.max_relative},
      {"ulp",
       {{"max", difference.max_ulp},
        {"mean", difference.mean_ulp()},
        {"bin_edges", host_ref::ulp_bin_edges},
        {"histogram", difference.ulp_histogram}}},
      {"agreeing_bits",
       {{"min", difference.min_bits()},
        {"median", difference.median_bits()},
        {"histogram", std::vector(bits, bits + comparison.precision().significand_bits + 1)},
        {"map_columns", difference.map_columns},
        {"map", difference.map}}}};
  if (difference.tolerated > 0) json["tolerated"] = difference.tolerated;
  if (difference.differing == 0) return json;
  const auto [row, column, part] = difference.worst;
  json["worst"] = {{"row", row}, {"column", column}, {"imaginary", part == 1}};
  for (const ComparedFile& side : comparison.sides) {
    json["worst"]["values"].push_back(verdict::exact_text(side.array.view.at(row, column, part)));
  }
  return json;
}

Json indices_json(const std::vector<std::size_t>& indices) {
  const std::size_t listed = std::min<std::size_t>(indices.size(), 1000);
  return {{"count", indices.size()},
          {"first", std::vector(indices.data(), indices.data() + listed)}};
}

Json decisions_json(const Decisions& decisions) {
  Json json = {{"threshold", decisions.threshold}, {"flipped", indices_json(decisions.flipped)}};
  if (decisions.unsafe) {
    json["unsafe"] = indices_json(*decisions.unsafe);
    json["flipped_outside_bound"] = indices_json(decisions.flipped_outside_bound);
  }
  return json;
}

}  // namespace

Json text_differences_json(const TextDifferences& differences) {
  Json json = {{"count", differences.count}, {"first", Json::array()}};
  for (const TextDifference& difference : differences.first) {
    Json texts = Json::array();
    for (const auto& text : difference.texts) texts.push_back(text ? Json(*text) : Json());
    json["first"].push_back(
        {{"kind", difference.kind}, {"place", difference.place}, {"texts", texts}});
  }
  return json;
}

Json to_json(const ArrayComparison& comparison) {
  const linear::MatrixView& view = comparison.sides[0].array.view;
  Json json = {{"schema", 1},
               {"agreement", comparison.agreement()},
               {"rows", view.rows},
               {"columns", view.columns},
               {"complex", view.is_complex()},
               {"precision", comparison.precision().name}};
  if (!comparison.operation.empty()) json["operation"] = comparison.operation;
  for (const arrays::Array& input : comparison.inputs) json["inputs"].push_back(file_json(input));
  for (const ComparedFile& side : comparison.sides) {
    Json entry = file_json(side.array);
    entry["precision"] = side.precision.name;
    if (side.verdict) entry.update(verdict::to_json(*side.verdict));
    json["sides"].push_back(entry);
  }
  json["patterns"] = Json::array();
  for (const verdict::Pattern& pattern : comparison.patterns) {
    json["patterns"].push_back({{"id", pattern.id}, {"description", pattern.description}});
  }
  if (comparison.decisions) json["decisions"] = decisions_json(*comparison.decisions);
  json["notes"] = comparison.notes;
  json["difference"] = difference_json(comparison);
  if (const TextComparison& text = comparison.text; text.differing.count + text.ignored.count > 0) {
    json["text"] = {{"differing", text_differences_json(text.differing)},
                    {"ignored", text_differences_json(text.ignored)}};
  }
  return json;
}

}  // namespace fpmatrix::compare
