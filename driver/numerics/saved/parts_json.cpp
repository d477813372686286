#include "driver/numerics/saved/parts.hpp"

namespace fpmatrix::compare {
namespace {

Json number_json(const DifferingNumber& number) {
  Json json = {{"place", number.place}, {"values", number.values}};
  if (number.relative) json["relative"] = *number.relative;
  if (number.ulps) {
    json["ulps"] = *number.ulps;
    json["precision"] = number.precision;
  }
  if (number.ulps_are_estimated) json["ulps_estimated"] = true;
  if (!number.line.empty()) json["line"] = number.line;
  return json;
}

template <class T>
std::optional<T> unless_null(const Json& json) {
  return json.is_null() ? std::nullopt : std::optional(json.get<T>());
}

DifferingNumber number_from_json(const Json& json) {
  return {json.at("place"),
          json.at("values"),
          unless_null<double>(json.value("relative", Json())),
          unless_null<double>(json.value("ulps", Json())),
          json.value("precision", ""),
          json.value("ulps_estimated", false),
          json.value("line", "")};
}

Json part_json(const Part& part) {
  Json json = Json::object();
  if (!part.file.empty()) json["file"] = part.file;
  if (!part.variable.empty()) json["variable"] = part.variable;
  json["agreement"] = part.is_ignored ? "ignored" : PartsComparison{.parts = {part}}.agreement();
  if (part.numbers > 0) json["numbers"] = part.numbers;
  if (part.lines > 0) json["lines"] = part.lines;
  json["differing"] = part.differing;
  if (part.tolerated > 0) json["tolerated"] = part.tolerated;
  for (const DifferingNumber& number : part.worst) json["worst"].push_back(number_json(number));
  if (part.other.count > 0) json["other"] = text_differences_json(part.other);
  if (!part.unread.empty()) json["unread"] = part.unread;
  if (!part.notes.empty()) json["notes"] = part.notes;
  return json;
}

Part part_from_json(const Json& json) {
  constexpr std::size_t none = 0;
  Part part{.file = json.value("file", ""),
            .variable = json.value("variable", ""),
            .numbers = json.value("numbers", none),
            .lines = json.value("lines", none),
            .differing = json.at("differing"),
            .tolerated = json.value("tolerated", none),
            .has_lost_digits = json.at("agreement") == "same-digits",
            .is_ignored = json.at("agreement") == "ignored",
            .unread = json.value("unread", ""),
            .notes = json.value("notes", Strings())};
  for (const Json& number : json.value("worst", Json::array()))
    part.worst.push_back(number_from_json(number));
  if (!json.contains("other")) return part;
  part.other.count = json.at("other").at("count");
  for (const Json& one : json.at("other").at("first")) {
    const Json& texts = one.at("texts");
    part.other.first.push_back(
        {one.at("kind"),
         one.at("place"),
         {unless_null<std::string>(texts.at(0)), unless_null<std::string>(texts.at(1))}});
  }
  return part;
}

}  // namespace

Json to_json(const Parts& parts) {
  Json json = Json::array();
  for (const Part& part : parts) json.push_back(part_json(part));
  return json;
}

Parts parts_from_json(const Json& json) {
  Parts parts;
  for (const Json& part : json) parts.push_back(part_from_json(part));
  return parts;
}

Json to_json(const PartsComparison& comparison) {
  constexpr std::array kinds = {"logs", "variables", "folders"};
  return {{"schema", 1},
          {"agreement", comparison.agreement()},
          {"compared", kinds[static_cast<int>(comparison.kind)]},
          {"names", comparison.names},
          {"parts", to_json(comparison.parts)}};
}

}  // namespace fpmatrix::compare
