#include "driver/report/explanation/explanation_json.hpp"

#include "driver/attribute/program/wording.hpp"
#include "driver/code/diff_json.hpp"
#include "driver/report/explanation/significance_json.hpp"

namespace fpmatrix::explain {
namespace {

Json build_json(const program::Build& build, const program::Launch& launch) {
  Json json{{"command", side_text(build, launch)},
            {"compiler", build.compiler.family},
            {"version", build.compiler.version},
            {"flags", build.flags}};
  if (!launch.variables.empty()) json["environment"] = launch.variables;
  if (!launch.launcher.empty()) json["launcher"] = launch.launcher;
  return json;
}

void add_settings(const RunSettings& settings, Json& json) {
  for (const auto& [name, value] : settings.variables)
    json["environment"][name] = value ? Json(*value) : Json();
  if (settings.launcher) json["launcher"] = *settings.launcher;
}

Json call_json(const LibraryCall& call) {
  Json json{{"function", call.function},
            {"arguments", call.arguments},
            {call.sides[0], call.results[0]},
            {call.sides[1], call.results[1]},
            {"summary", call_sentence(call)}};
  if (!call.correctly_rounded.empty()) json["correctly_rounded"] = call.correctly_rounded;
  if (call.line > 0) json.update({{"file", call.file}, {"line", call.line}});
  return json;
}

Json fix_json(const Fix& fix) {
  Json json{{"flags", fix.flags}};
  if (!fix.drop.empty()) json["drop"] = fix.drop;
  if (!fix.link_flags.empty()) json["link_flags"] = fix.link_flags;
  add_settings(fix.settings, json);
  if (!fix.patch.empty()) {
    json["patch"] = fix.patch;
    json["patch_summary"] = fix.patch_summary;
    json["patch_holds_for"] = fix.patch_covers_all ? "any-input" : "this-input";
  }
  if (!fix.patch_flags.empty()) json["patch_flags"] = fix.patch_flags;
  return json;
}

Json whole_fix_json(const WholeFix& fix) {
  Json json = fix_json(fix);
  if (!fix.files.empty()) json["files"] = fix.files;
  if (const auto& times = fix.run_times) {
    json["run_time"] = {{"b", times->b_seconds},
                        {"fixed", times->fixed_seconds},
                        {"runs", times->runs},
                        {"clear", times->is_clear}};
  }
  return json;
}

Json cause_json(const Cause& cause) {
  Json lines = Json::array();
  for (const BlamedLine& line : cause.lines) {
    lines.push_back({{"file", line.file},
                     {"line", line.line},
                     {"text", line.text},
                     {"confirmed", line.confirmed}});
    if (!line.function.empty()) lines.back()["function"] = line.function;
    if (line.effect) lines.back()["effect"] = *line.effect;
  }
  Json json{{"mechanism", cause.mechanism},
            {"side", cause.in_b ? "b" : "a"},
            {"confirmed", cause.confirmed},
            {"flags", cause.flags},
            {"evidence", cause.evidence},
            {"outputs", ranked_outputs_json(cause.outputs)},
            {"files", cause.files},
            {"lines", lines},
            {"line_proof", cause.line_proof},
            {"instructions",
             {{"against", cause.instructions_isolated ? "flags" : "b"},
              {"view", code::view_name(cause.view)},
              {"hunks", code::diff_to_json(cause.instructions)}}},
            {"fix", fix_json(cause.fix)}};
  if (!cause.drop.empty()) json["drop"] = cause.drop;
  add_settings(cause.settings, json);
  if (!cause.version_change.empty()) json["version_change"] = cause.version_change;
  for (const LibraryCall& call : cause.calls) json["calls"].push_back(call_json(call));
  if (!cause.binaries.empty()) json["binaries"] = cause.binaries;
  if (!cause.nearer.empty()) json["nearer"] = cause.nearer;
  for (const BlamedFunction& function : cause.functions) {
    Json& entry =
        json["functions"].emplace_back(Json{{"name", function.name}, {"file", function.file}});
    if (function.effect) entry["effect"] = *function.effect;
  }
  if (cause.ranked_by) json["ranked_by"] = difference_json(*cause.ranked_by);
  if (cause.untried_lines > 0) json["untried_lines"] = cause.untried_lines;
  if (!cause.notes.empty()) json["notes"] = cause.notes;
  return json;
}

}  // namespace

Json difference_json(const program::OutputDifference& one) {
  Json entry{{"stream", one.stream}};
  if (one.place.line > 0) entry["line"] = one.place.line;
  if (one.place.line > 0 && one.place.field >= 0) entry["number"] = one.place.field + 1;
  if (!one.element.empty()) entry["element"] = one.element;
  entry["a"] = one.reference;
  entry["b"] = one.other;
  return entry;
}

Json outputs_json(const Outputs& outputs) {
  Json first = Json::array();
  for (const program::OutputDifference& one : outputs.first) first.push_back(difference_json(one));
  return {{"count", outputs.count}, {"first", first}};
}

Json ranked_outputs_json(const Outputs& outputs) {
  Json json = outputs_json(outputs);
  for (const program::OutputDifference& one : outputs.worst) {
    Json& entry = json["worst"].emplace_back(difference_json(one));
    if (one.relative) entry["relative"] = *one.relative;
  }
  return json;
}

Json explanation_json(const Explanation& explanation) {
  Json json{{"schema", 1},
            {"verdict", explanation.verdict},
            {"complete", explanation.complete},
            {"a", build_json(explanation.a, explanation.launches[0])},
            {"b", build_json(explanation.b, explanation.launches[1])},
            {"builds", explanation.builds},
            {"compilations", explanation.compilations},
            {"differences", ranked_outputs_json(explanation.differences)},
            {"masked", outputs_json(explanation.masked)},
            {"unstable", outputs_json(explanation.unstable)},
            {"causes", Json::array()},
            {"notes", explanation.notes}};
  for (const Cause& cause : explanation.causes) json["causes"].push_back(cause_json(cause));
  if (explanation.fix) json["fix"] = whole_fix_json(*explanation.fix);
  if (explanation.significance) json["significance"] = significance_json(*explanation.significance);
  if (explanation.trace) json["trace"] = trace_json(*explanation.trace);
  for (const SourceExcerpt& excerpt : explanation.excerpts) {
    json["excerpts"].push_back(
        {{"file", excerpt.file}, {"first_line", excerpt.first_line}, {"lines", excerpt.lines}});
  }
  if (!explanation.narrowed_to.empty()) json["narrowed_to"] = explanation.narrowed_to;
  if (const auto& agreement = explanation.agreement) {
    json["agreement"] = {{"a", agreement->a}, {"b", agreement->b}};
  }
  return json;
}

}  // namespace fpmatrix::explain
