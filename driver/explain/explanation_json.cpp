#include "driver/explain/explanation_json.hpp"

#include "driver/code/diff_json.hpp"

namespace fpmatrix::explain {
namespace {

Json build_json(const program::Build& build) {
  return {{"command", build.text()},
          {"compiler", build.compiler.family},
          {"version", build.compiler.version},
          {"flags", build.flags}};
}

Json fix_json(const Fix& fix) {
  Json json{{"flags", fix.flags}};
  if (!fix.drop.empty()) json["drop"] = fix.drop;
  if (!fix.link_flags.empty()) json["link_flags"] = fix.link_flags;
  if (!fix.patch.empty()) {
    json["patch"] = fix.patch;
    json["patch_summary"] = fix.patch_summary;
  }
  if (!fix.patch_flags.empty()) json["patch_flags"] = fix.patch_flags;
  return json;
}

Json cause_json(const Cause& cause) {
  Json lines = Json::array();
  for (const BlamedLine& line : cause.lines) {
    lines.push_back({{"file", line.file},
                     {"line", line.line},
                     {"text", line.text},
                     {"confirmed", line.confirmed}});
  }
  Json json{{"mechanism", cause.mechanism},
            {"side", cause.in_b ? "b" : "a"},
            {"confirmed", cause.confirmed},
            {"flags", cause.flags},
            {"evidence", cause.evidence},
            {"outputs", outputs_json(cause.outputs)},
            {"files", cause.files},
            {"lines", lines},
            {"line_proof", cause.line_proof},
            {"instructions",
             {{"against", cause.instructions_isolated ? "flags" : "b"},
              {"view", code::view_name(cause.view)},
              {"hunks", code::diff_to_json(cause.instructions)}}},
            {"fix", fix_json(cause.fix)}};
  if (!cause.drop.empty()) json["drop"] = cause.drop;
  return json;
}

}  // namespace

Json outputs_json(const Outputs& outputs) {
  Json first = Json::array();
  for (const program::Difference& one : outputs.first) {
    Json& entry = first.emplace_back(Json{{"stream", one.stream}});
    if (one.place.line > 0) entry["line"] = one.place.line;
    if (one.place.line > 0 && one.place.field >= 0) entry["number"] = one.place.field + 1;
    entry["a"] = one.reference;
    entry["b"] = one.other;
  }
  return {{"count", outputs.count}, {"first", first}};
}

Json explanation_json(const Explanation& explanation) {
  Json json{{"schema", 1},
            {"verdict", explanation.verdict},
            {"a", build_json(explanation.a)},
            {"b", build_json(explanation.b)},
            {"builds", explanation.builds},
            {"compilations", explanation.compilations},
            {"differences", outputs_json(explanation.differences)},
            {"masked", outputs_json(explanation.masked)},
            {"unstable", outputs_json(explanation.unstable)},
            {"causes", Json::array()},
            {"notes", explanation.notes}};
  for (const Cause& cause : explanation.causes) json["causes"].push_back(cause_json(cause));
  if (!explanation.narrowed_to.empty()) json["narrowed_to"] = explanation.narrowed_to;
  if (const auto& agreement = explanation.agreement) {
    json["agreement"] = {{"a", agreement->a}, {"b", agreement->b}};
  }
  return json;
}

}  // namespace fpmatrix::explain
